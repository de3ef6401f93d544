import { SECOND } from '../core/units.ts'

/** A request is kept no longer, so that the adapter sees an interrupt and shows the new place. */
export const KEEP_REQUEST_MS = 1.5 * SECOND
/** Adapters ask again at once, so one that is silent for this long has gone. */
const SILENCE_MS = 5 * SECOND

/** The line to an adapter that has not been told to go ahead yet. */
export class Door {
  #askedAt = Date.now()
  #answer?: () => void

  /** Keeps a request until `open` is called, the caller goes away, or it is time to ask again. */
  keep(signal?: AbortSignal): Promise<void> {
    this.open()
    return new Promise((resolve) => {
      const answer = (): void => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', answer)
        this.#answer = undefined
        this.#askedAt = Date.now()
        resolve()
      }
      const timer = setTimeout(answer, KEEP_REQUEST_MS)
      signal?.addEventListener('abort', answer)
      this.#answer = answer
    })
  }

  open(): void {
    this.#answer?.()
  }

  isDeserted(now: number): boolean {
    return !this.#answer && now - this.#askedAt > SILENCE_MS
  }
}
