import type { AgentEvent, Conversation } from '../core/events.ts'
import { type Subscription, wantsCall } from '../core/subscription.ts'
import type { Judgement } from '../guard/judgement.ts'
import { GAFFER, GUARD, isUnwatched, lineOf, newDecisionId, refusalLine, withheld } from '../runtime/answers.ts'
import { MAX_DECIDE_MS, type Reply, SNAPSHOT_FORMAT, type Snapshot } from '../runtime/wire.ts'

/** A saved snapshot, if it is whole and of this format. */
export function parseSnapshot(text: string | undefined): Snapshot | undefined {
  try {
    const saved: Snapshot = JSON.parse(text ?? '')
    const isWhole = [saved.rules, saved.subscriptions, saved.problems, saved.sources, saved.features].every(
      Array.isArray,
    )
    return saved.format === SNAPSHOT_FORMAT && isWhole ? saved : undefined
  } catch {
    return undefined
  }
}

/** The handlers in the daemon that want this event. */
export function listenersOf(snapshot: Snapshot | undefined, event: AgentEvent, judgement?: Judgement): Subscription[] {
  const tool = 'tool' in event ? event.tool.name : undefined
  const wants = (listener: Subscription): boolean =>
    listener.event === event.name && wantsCall(listener, tool, judgement?.traits)
  return snapshot?.subscriptions.filter(wants) ?? []
}

const TRIP_ALLOWANCE_MS = 1000

/** How long to wait for the daemon's answer before doing without it. */
export function patienceFor(listeners: readonly Subscription[]): number {
  const handlers = listeners.reduce((ms, { awaited, timeoutMs }) => ms + (awaited ? timeoutMs : 0), 0)
  return Math.min(MAX_DECIDE_MS, TRIP_ALLOWANCE_MS + handlers)
}

export interface LocalCase {
  conversation: Conversation
  event: AgentEvent<'PreToolUse'>
  judgement: Judgement
  /** Why the settings that the judgement was made from can't be relied on. */
  problems: readonly string[]
  /** Handlers that wanted the call, and could not be reached. */
  missed: readonly Subscription[]
}

/** The answer that an adapter gives by itself. An ask or a deny always stands; an allow only beyond doubt. */
export function decideLocally({
  conversation,
  event,
  judgement,
  problems,
  missed,
}: LocalCase): Pick<Required<Reply>, 'id' | 'verdict' | 'line'> {
  const id = newDecisionId()
  const { verdict } = judgement
  const line = lineOf(GUARD, judgement.reason)
  if (verdict === 'ask' && isUnwatched(conversation, event)) return { id, verdict: 'deny', line: refusalLine(line, id) }
  if (verdict !== 'allow') return { id, verdict, line }

  const missedGuard = missed.some(({ guards }) => guards)
  const obstacle = missedGuard
    ? 'A hook that listens for this call could not be reached.'
    : withheld(judgement, problems)
  return obstacle ? { id, verdict: 'pass', line: lineOf(GAFFER, obstacle) } : { id, verdict, line }
}
