import { EventEmitter } from 'node:events'

const EVERYTHING = Symbol('everything')

/** Tells waiters that something may have changed. A hint carries no state: whoever gets one reads the store again. */
export class Hints {
  readonly #emitter = new EventEmitter().setMaxListeners(0)
  readonly #recheckMs: number

  /** `recheckMs` bounds the wait when a hint is lost. */
  constructor(recheckMs = Number.POSITIVE_INFINITY) {
    this.#recheckMs = recheckMs
  }

  send(topic: string): void {
    this.#emitter.emit(topic)
  }

  sendToAll(): void {
    this.#emitter.emit(EVERYTHING)
  }

  /** Tries `attempt` now and after each hint, until it gives something or the time is up. */
  async until<T>(
    topics: readonly string[],
    ms: number,
    attempt: () => Promise<T | undefined>,
    signal?: AbortSignal,
  ): Promise<T | undefined> {
    const deadline = performance.now() + ms
    let hinted = false
    let resume = (): void => {}
    const onHint = (): void => {
      hinted = true
      resume()
    }
    // Listening begins before the first look, so that nothing falls between the two.
    for (const topic of [...topics, EVERYTHING]) this.#emitter.on(topic, onHint)
    signal?.addEventListener('abort', onHint)
    try {
      while (!signal?.aborted) {
        hinted = false
        const found = await attempt()
        const left = deadline - performance.now()
        if (found !== undefined || left <= 0) return found
        if (hinted) continue
        let timer: NodeJS.Timeout | undefined
        await new Promise<void>((resolve) => {
          resume = resolve
          timer = setTimeout(resolve, Math.ceil(Math.min(left, this.#recheckMs)))
        })
        clearTimeout(timer)
      }
      return undefined
    } finally {
      for (const topic of [...topics, EVERYTHING]) this.#emitter.off(topic, onHint)
      signal?.removeEventListener('abort', onHint)
    }
  }
}
