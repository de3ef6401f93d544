import { wantsCall } from '../core/subscription.ts'
import { attempt, begin } from './attempt.ts'
import { type EventInput, type EventName, type HookContext, HookPriority } from './events.ts'
import type { HookCall, HookRegistry, Registration } from './registry.ts'
import { endsBatch } from './result.ts'
import { type Execution, Tally } from './tally.ts'

export { DEFAULT_TIMEOUT_MS } from './attempt.ts'
export type { Execution, Opinion } from './tally.ts'

/** The events that one happening raises: a shell call raises both `PreToolUse` and `PreCommand`. */
export type Raised = { [E in EventName]?: EventInput<E> }

export interface RunOptions {
  signal?: AbortSignal
  /** Raises the events again for rewritten arguments. Without it, the handlers that follow see the old ones. */
  reraise?: (input: Record<string, unknown>) => Raised | Promise<Raised>
  /** An execution that was held. Only the handlers that held it run again. */
  resume?: Execution
  /** Nobody reads the answer, so users' handlers are started in their turn and not waited for. */
  observed?: boolean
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

  async run(first: Raised, { signal, reraise, resume, observed }: RunOptions = {}): Promise<Execution> {
    const holders = resume?.opinions.filter(({ verdict }) => verdict === 'hold').map(({ source }) => source)
    const tally = new Tally(resume)
    const rewriters: Registration[] = []
    let raised = first
    let queue = this.#listeners(raised).filter(({ name }) => holders?.includes(name) ?? true)

    for (let next = queue[0]; next; next = queue[0]) {
      const isDetached = observed === true && !next.builtin
      const isAwaited = !isDetached && !isBackground(next)
      const calls = queue.slice(0, batchLength(next, queue)).map((registration): HookCall => {
        const { event } = registration
        const context = Object.assign({}, raised[event], {
          event,
          verdict: tally.verdict,
          signal: isAwaited ? signal : undefined,
        })
        return { registration, context: context as HookContext }
      })
      if (!isAwaited || tally.verdict === 'deny') {
        queue.splice(0, calls.length)
        if (isDetached) detach(calls)
        else if (!isAwaited) setImmediate(detach, calls)
        continue
      }
      for (const { registration, answer: expected } of begin(calls, true)) {
        queue.shift()
        const answer = await attempt(registration, expected)
        tally.add(registration, answer)
        if (answer instanceof Error || !endsBatch(answer)) continue
        if (answer?.input && reraise) {
          // What was said about the old arguments no longer holds, so everybody else speaks again.
          rewriters.push(registration)
          tally.keepOnly(rewriters)
          raised = await reraise(answer.input)
          queue = this.#listeners(raised).filter((listener) => !rewriters.includes(listener))
        }
        break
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

const isBackground = ({ priority }: Registration): boolean => priority <= HookPriority.Background

/** How many handlers at the head of the queue can be started together. */
function batchLength(head: Registration, queue: readonly Registration[]): number {
  if (!('batch' in head.handler)) return 1
  const { batch } = head.handler
  const joins = (next: Registration): boolean =>
    'batch' in next.handler && next.handler.batch === batch && isBackground(next) === isBackground(head)
  const stranger = queue.findIndex((next) => !joins(next))
  return stranger < 0 ? queue.length : stranger
}

function detach(calls: HookCall[]): void {
  for (const { registration, answer } of begin(calls, false)) void attempt(registration, answer)
}
