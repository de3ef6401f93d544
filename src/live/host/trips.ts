import { strictest, type Verdict } from '../../core/verdict.ts'
import type { HookContext } from '../../hooks/events.ts'
import { endsBatch, toResult, verdictOf } from '../../hooks/result.ts'
import { type HandlerRef, MAX_BLOCK_MS, type Outcome, type TripMessage } from '../protocol.ts'
import { perform, TimedOut } from './activity.ts'
import { send, sendable } from './channel.ts'
import type { Hook } from './hook.ts'

/** Each one keeps the agent waiting, so a handler that always hangs is not tried for ever. */
const MAX_TIMEOUTS_IN_A_ROW = 3

export async function runTrip(hooks: readonly Hook[], message: TripMessage): Promise<void> {
  const { trip, handlers, contexts, isAwaited } = message
  const verdicts: { verdict: Verdict }[] = Object.values(contexts)
  for (const ref of handlers) {
    const hook = hooks[ref.file] as Hook
    if (hook.loading) await hook.loading
    const context = { ...copyOf(contexts[ref.event]), verdict: strictest(verdicts)?.verdict } as HookContext
    const outcome = await call(hook, ref, context, isAwaited)
    send({ kind: 'answer', trip, ...outcome })
    if (endsBatch(outcome.result)) return
    verdicts.push({ verdict: verdictOf(outcome.result) ?? 'pass' })
  }
}

async function call(hook: Hook, ref: HandlerRef, context: HookContext, isAwaited: boolean): Promise<Outcome> {
  const handler = hook.handlers[ref.handler]
  if (hook.failure !== undefined) return { error: hook.failure }
  if (handler?.event !== ref.event) return { error: 'declared other handlers when it was loaded again' }

  const { run, timeoutMs } = handler
  const activity = { hook, conversation: context.conversation?.id, blockMs: isAwaited ? timeoutMs : MAX_BLOCK_MS }
  const deadline = new AbortController()
  // Making a signal costs more than most handlers do, so it is made for those that look.
  Object.defineProperty(context, 'signal', { get: () => deadline.signal })
  try {
    const returned = await perform(activity, timeoutMs, () => run(context))
    handler.timeouts = 0
    // The handler may have caught the exception that cut it off.
    if (hook.failure !== undefined) return { error: hook.failure }
    const result = isAwaited ? toResult(returned) : undefined
    return { result: result?.input ? sendable(result) : result }
  } catch (error) {
    if (error instanceof TimedOut) {
      deadline.abort(error)
      if (++handler.timeouts >= MAX_TIMEOUTS_IN_A_ROW) hook.fail(`${error.message}, ${handler.timeouts} times in a row`)
    }
    return { error: hook.failure ?? hook.describe(error) }
  }
}

/** So that no handler sees another's scribbles. Unlike `structuredClone`, it does not copy a large file's text. */
function copyOf<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(copyOf) as T
  const copy = { ...value }
  for (const key in copy) copy[key] = copyOf(copy[key])
  return copy
}
