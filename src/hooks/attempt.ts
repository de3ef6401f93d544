import { messageOf } from '../core/text.ts'
import type { HookResult } from './events.ts'
import type { HookCall, Registration } from './registry.ts'
import { toResult } from './result.ts'

export const DEFAULT_TIMEOUT_MS = 5000

/** Gives what a handler returns. A local handler does not run until this is called. */
type Answer = () => unknown

/** Readies one local handler, or starts all that share a batch. */
export function begin(calls: HookCall[], isAwaited: boolean): { registration: Registration; answer: Answer }[] {
  let answers: Promise<unknown>[] | undefined
  return calls.map(({ registration, context }, at) => {
    const { handler } = registration
    if (!('batch' in handler)) return { registration, answer: () => handler(context) }
    const answer = (): unknown => {
      if (answers) return answers[at]
      answers = handler.batch(calls, isAwaited)
      // An answer may fail before its turn comes, or never be read.
      for (const each of answers) each.catch(() => {})
      return answers[at]
    }
    return { registration, answer }
  })
}

/** A handler's result, or the error that took its place. */
export async function attempt(registration: Registration, answer: Answer): Promise<HookResult | Error | undefined> {
  const { statistics, builtin, handler, timeoutMs = DEFAULT_TIMEOUT_MS } = registration
  const started = performance.now()
  let timer: NodeJS.Timeout | undefined
  try {
    let returned = answer()
    if (isThenable(returned)) {
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Error(`no answer within ${timeoutMs} ms`)), timeoutMs)
      })
      returned = await Promise.race([returned, late])
    }
    const isChecked = builtin !== undefined || 'batch' in handler
    return isChecked ? (returned as HookResult | undefined) : toResult(returned)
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

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'
}
