import { HOUR, MINUTE } from '../../core/units.ts'
import { LIFETIMES, LIMITS } from '../limits.ts'
import type { Window } from './schema.ts'

/** A wake that has started no turn by now never will. */
const WAKE_GRACE_MS = MINUTE

export function agentOf(address: string): string {
  return address.split('/')[0] ?? address
}

/** Whether this is a token used directly, by the console or by a plain MCP client. It has no conversation to end. */
export function isStanding(window: Pick<Window, 'id' | 'token_id'>): boolean {
  return window.id === window.token_id
}

export function isConnected(window: Window, now: number): boolean {
  const heardAt = isStanding(window) ? window.active_at : window.seen_at
  return window.closed_at === null && now - heardAt < LIFETIMES.presence
}

export function recentWakes(window: Window, now: number): number[] {
  return (JSON.parse(window.wakes) as number[]).filter((at) => now - at < HOUR)
}

export function wakesLeft(window: Window, now: number): number {
  return Math.max(0, LIMITS.wakesPerHour - recentWakes(window, now).length)
}

export function isIdle(window: Window, now: number): boolean {
  if (window.state !== 'woken') return window.state === 'idle'
  return now - (recentWakes(window, now).at(-1) ?? 0) > WAKE_GRACE_MS
}

export function isWatched(window: Window, now: number): boolean {
  return window.watcher !== null && window.watcher_until > now
}

/** A wake starts a paid turn, so another person's agent may cause one only by consent. */
export function acceptsWakeFrom(window: Window, sender: string): boolean {
  return window.wake_from === 'team' || (window.wake_from === 'own' && agentOf(sender) === agentOf(window.address))
}
