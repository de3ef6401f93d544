import { EVENT_NAMES } from '../core/hook-events.ts'
import type { CallFilter } from '../core/subscription.ts'
import { type EventName, type HookContext, type HookHandler, HookPriority, type HookResult } from './events.ts'

export interface HookOptions extends CallFilter {
  /** Shown with the handler's verdicts, timings and errors. */
  name?: string
  /** The handler sees the events of this project only. */
  root?: string
  /** The executor gives up on a handler that takes longer. */
  timeoutMs?: number
  /**
   * For Gaffer's own handlers, which never make the host wait for an observed event. An allow stands
   * without one that `advises`, and not without one that `guards`.
   */
  builtin?: 'advises' | 'guards'
  /** For the waiting room's handler, which hears afterwards of a call that was started on its ticket. */
  takesTicket?: boolean
}

export interface HookCall {
  registration: Registration
  context: HookContext
}

/**
 * Starts several handlers in one go, where each alone would cost a trip, and gives their answers in the same order.
 * Answers after a deny or a rewrite are not read, unless nobody waits at all.
 */
export type Batch = (calls: HookCall[], isAwaited: boolean) => Promise<HookResult | undefined>[]

export interface HookStatistics {
  calls: number
  errors: number
  totalMs: number
  maxMs: number
  lastError?: string
}

export interface Registration extends HookOptions {
  id: string
  name: string
  event: EventName
  priority: number
  enabled: boolean
  /** Handlers that follow one another and share a batch are started together. */
  handler: HookHandler | { batch: Batch }
  statistics: HookStatistics
}

/** For callers whose types nothing has checked. */
export function assertEvent(event: EventName): void {
  if (!EVENT_NAMES.includes(event)) throw new TypeError(`There is no event named ${event}.`)
}

/**
 * Keeps handlers in the order in which they run.
 *
 * @example
 * const registry = new HookRegistry()
 * const id = registry.register('PreEdit', ({ file }) => ({ success: !file.path.endsWith('.lock') }))
 */
export class HookRegistry {
  #registrations: readonly Registration[] = []
  #watchers = new Set<() => void>()
  #nextId = 1

  /** Returns the id that `unregister`, `enable` and `disable` take. Equal priorities run in order of registering. */
  register<E extends EventName>(
    event: E,
    handler: HookHandler<E>,
    priority: number = HookPriority.Normal,
    options: HookOptions = {},
  ): string {
    if (typeof handler !== 'function') throw new TypeError(`The handler for ${event} must be a function.`)
    return this.#add(event, handler as unknown as HookHandler, priority, {
      ...options,
      name: options.name || handler.name,
    })
  }

  /** Registers a handler that runs elsewhere, reached through `batch`. */
  registerBatched(event: EventName, batch: Batch, priority: number, options: HookOptions): string {
    return this.#add(event, { batch }, priority, options)
  }

  unregister(id: string): boolean {
    const kept = this.#registrations.filter((registration) => registration.id !== id)
    if (kept.length === this.#registrations.length) return false
    this.#replace(kept)
    return true
  }

  enable(id: string): boolean {
    return this.#setEnabled(id, true)
  }

  disable(id: string): boolean {
    return this.#setEnabled(id, false)
  }

  list(event?: EventName): readonly Registration[] {
    return event ? this.#registrations.filter((registration) => registration.event === event) : this.#registrations
  }

  statistics(): (HookStatistics & Pick<Registration, 'id' | 'name' | 'event'>)[] {
    return this.#registrations.map(({ id, name, event, statistics }) => ({ id, name, event, ...statistics }))
  }

  /** Calls `watcher` whenever the set of enabled handlers changes. Returns the undo. */
  onChange(watcher: () => void): () => void {
    this.#watchers.add(watcher)
    return () => this.#watchers.delete(watcher)
  }

  #add(event: EventName, handler: Registration['handler'], priority: number, options: HookOptions): string {
    assertEvent(event)
    if (typeof priority !== 'number' || Number.isNaN(priority)) throw new TypeError('A priority must be a number.')
    const id = `hook-${this.#nextId++}`
    const statistics = { calls: 0, errors: 0, totalMs: 0, maxMs: 0 }
    const added = { ...options, id, name: options.name || id, event, priority, enabled: true, handler, statistics }
    this.#replace([...this.#registrations, added].sort((a, b) => b.priority - a.priority))
    return id
  }

  #setEnabled(id: string, enabled: boolean): boolean {
    const found = this.#registrations.find((registration) => registration.id === id)
    if (found && found.enabled !== enabled) {
      found.enabled = enabled
      this.#replace(this.#registrations)
    }
    return found !== undefined
  }

  #replace(registrations: readonly Registration[]): void {
    this.#registrations = registrations
    for (const watcher of this.#watchers) watcher()
  }
}
