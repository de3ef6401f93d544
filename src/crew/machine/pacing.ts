import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../../core/units.ts'

const FIRST_PAUSE_MS = 100
const LAST_PAUSE_MS = 15 * SECOND

/** Runs `work` one at a time. Calls that come during a run share the one run that follows it. */
export function inTurn(work: () => Promise<void>): () => Promise<void> {
  let last: Promise<unknown> = Promise.resolve()
  let next: Promise<void> | undefined
  return () => {
    next ??= last.then(() => {
      next = undefined
      return work()
    })
    last = next.catch(() => undefined)
    return next
  }
}

/** Starts `work` again whenever it ends or fails, ever more slowly while it keeps doing so. It never rejects. */
export async function keepTrying(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  let pause = FIRST_PAUSE_MS
  while (!signal.aborted) {
    const started = Date.now()
    await work().catch(() => undefined)
    pause = Date.now() - started > LAST_PAUSE_MS ? FIRST_PAUSE_MS : Math.min(LAST_PAUSE_MS, pause * 2)
    await sleep(pause, undefined, { signal }).catch(() => undefined)
  }
}

/** The result of `work`, or nothing if it fails or takes longer than `ms`. */
export function within<T>(ms: number, work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  const late = new AbortController()
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      late.abort()
      resolve(undefined)
    }, ms)
    work(late.signal)
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer))
  })
}
