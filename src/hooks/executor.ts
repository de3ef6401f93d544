import { wantsCall } from '../core/subscription.ts'
import { messageOf } from '../core/text.ts'
import { strictest, type Verdict } from '../core/verdict.ts'
import { type EventInput, type EventName, type HookContext, HookPriority, type HookResult } from './events.ts'
import type { HookRegistry, Registration } from './registry.ts'

export const DEFAULT_TIMEOUT_MS = 5000

export interface Opinion {
  source: string
  verdict: Verdict
  reason: string
}

export interface Execution {
  /** False when a handler refused, asked or failed. */
  success: boolean
  verdict: Verdict
  /** Of the handler that gave the verdict. */
  reason?: string
  source?: string
  opinions: Opinion[]
  context: string[]
  /** The tool's arguments, when a handler rewrote them. */
  input?: Record<string, unknown>
  errors: { source: string; error: string }[]
}

/** The events that one happening raises: a shell call raises both `PreToolUse` and `PreCommand`. */
export type Raised = { [E in EventName]?: EventInput<E> }

export interface RunOptions {
  signal?: AbortSignal
  /** Raises the events again for rewritten arguments. Without it, the handlers that follow see the old ones. */
  reraise?: (input: Record<string, unknown>) => Raised | Promise<Raised>
  /** An execution that was held. Only the handlers that held it run again. */
  resume?: Execution
}

/**
 * Runs a registry's handlers by priority and merges their answers: the strictest wins, and a deny ends the run.
 * It never rejects. A handler that fails is named in `errors`, and takes any allow with it.
 *
 * @example
 * const { success, reason } = await new HookExecutor(registry).execute('PreTask', { task: { prompt } })
 */
export class HookExecutor {
  readonly #registry: HookRegistry

  constructor(registry: HookRegistry) {
    this.#registry = registry
  }

  execute<E extends EventName>(event: E, input: EventInput<E>): Promise<Execution> {
    return this.run({ [event]: input })
  }

  async run(first: Raised, { signal, reraise, resume }: RunOptions = {}): Promise<Execution> {
    const holders = resume?.opinions.filter(({ verdict }) => verdict === 'hold').map(({ source }) => source)
    const tally = new Tally(resume)
    const rewriters = new Set<Registration>()
    let raised = first
    let queue = this.#listeners(raised).filter(({ name }) => holders?.includes(name) ?? true)

    for (let next = queue.shift(); next; next = queue.shift()) {
      const context = { ...raised[next.event], event: next.event, verdict: tally.verdict, signal } as HookContext
      if (next.priority <= HookPriority.Background) {
        const background = next
        setImmediate(() => void attempt(background, { ...context, signal: undefined }))
        continue
      }
      if (tally.verdict === 'deny') continue
      const answer = await attempt(next, context)
      tally.add(next, answer)
      if (!(answer instanceof Error) && answer?.input && reraise) {
        // What was said about the old arguments no longer holds, so everybody else speaks again.
        rewriters.add(next)
        tally.keepOnly(rewriters)
        raised = await reraise(answer.input)
        queue = this.#listeners(raised).filter((registration) => !rewriters.has(registration))
      }
    }
    return tally.result()
  }

  #listeners(raised: Raised): Registration[] {
    return this.#registry.list().filter((registration) => {
      const input = raised[registration.event] as Partial<EventInput<'PreToolUse'>> | undefined
      if (!input || !registration.enabled || (registration.root && registration.root !== input.root)) return false
      return wantsCall(registration, input.tool?.name, input.judgement?.traits)
    })
  }
}

class Tally {
  #opinions: Opinion[]
  #context: { source: string; text: string }[]
  #errors: Execution['errors']
  #input?: Record<string, unknown>
  #missedGuard: boolean

  constructor(held?: Execution) {
    this.#opinions = held?.opinions.filter(({ verdict }) => verdict !== 'hold') ?? []
    this.#context = held?.context.map((text) => ({ source: '', text })) ?? []
    this.#errors = held?.errors ?? []
    this.#input = held?.input
    this.#missedGuard = this.#errors.length > 0
  }

  get verdict(): Verdict {
    return strictest(this.#opinions)?.verdict ?? 'pass'
  }

  add({ name: source, builtin }: Registration, answer: HookResult | Error | undefined): void {
    if (answer instanceof Error) {
      this.#errors.push({ source, error: answer.message })
      this.#missedGuard ||= builtin !== 'advises'
      return
    }
    const verdict = answer?.success === false ? 'deny' : answer?.verdict
    if (verdict) this.#opinions.push({ source, verdict, reason: answer?.reason ?? 'It gave no reason.' })
    if (answer?.context) this.#context.push({ source, text: answer.context })
    this.#input = answer?.input ?? this.#input
  }

  keepOnly(registrations: Set<Registration>): void {
    const names = new Set([...registrations].map(({ name }) => name))
    this.#opinions = this.#opinions.filter(({ source }) => names.has(source))
    this.#context = this.#context.filter(({ source }) => names.has(source))
  }

  result(): Execution {
    const winner = this.#winner()
    const verdict = winner?.verdict ?? 'pass'
    return {
      ...winner,
      success: this.#errors.length === 0 && (verdict === 'allow' || verdict === 'pass'),
      verdict,
      opinions: this.#opinions,
      context: this.#context.map(({ text }) => text),
      input: this.#input,
      errors: this.#errors,
    }
  }

  #winner(): Opinion | undefined {
    // A command waits for room before the user is asked about it, so a hold outranks an ask here.
    const held = this.verdict === 'ask' ? this.#opinions.find(({ verdict }) => verdict === 'hold') : undefined
    // Of several passes the last says the most: Jev's follows the guard's.
    const winner = held ?? (this.verdict === 'pass' ? this.#opinions.at(-1) : strictest(this.#opinions))
    const [failure] = this.#errors
    if (winner?.verdict !== 'allow' || !this.#missedGuard || !failure) return winner
    return { source: failure.source, verdict: 'pass', reason: `It failed (${failure.error}), so nothing is allowed.` }
  }
}

/** A handler's answer, or the error that took its place. */
async function attempt(registration: Registration, context: HookContext): Promise<HookResult | Error | undefined> {
  const { statistics, timeoutMs = DEFAULT_TIMEOUT_MS } = registration
  const started = performance.now()
  let timer: NodeJS.Timeout | undefined
  try {
    const answer = registration.handler(context)
    if (!(answer instanceof Promise)) return answer ?? undefined
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer within ${timeoutMs} ms`)), timeoutMs)
    })
    return (await Promise.race([answer, late])) ?? undefined
  } catch (error) {
    statistics.errors++
    statistics.lastError = messageOf(error)
    return new Error(statistics.lastError)
  } finally {
    clearTimeout(timer)
    const ms = performance.now() - started
    statistics.calls++
    statistics.totalMs += ms
    statistics.maxMs = Math.max(statistics.maxMs, ms)
  }
}
