export interface Failure {
  /** `request` is about that one question, and says nothing of the server's health. */
  kind: 'outage' | 'login' | 'request'
  /** A clause for a person. */
  why: string
  retryAfterMs?: number
}

export const tooLate = (deadlineMs: number): string => `no answer came within ${deadlineMs} ms`

export const FAILURES_TO_TRIP = 3
export const FIRST_PAUSE_MS = 15_000
const LONGEST_PAUSE_MS = 300_000

/** A breaker: while the server is down, commands don't each wait out the deadline. */
export class Health {
  #failures = 0
  #pauses = 0
  #pausedUntil = 0
  #outage?: Failure

  /** Why questions are held back, until one is answered again. */
  get outage(): Failure | undefined {
    return this.#outage
  }

  /** Whether a question may go. After a pause one goes alone, and has `deadlineMs` to end the outage. */
  admit(deadlineMs: number): boolean {
    if (!this.#outage) return true
    if (Date.now() < this.#pausedUntil) return false
    this.#pausedUntil = Date.now() + deadlineMs
    this.#pauses++
    return true
  }

  note(failure: Failure | undefined): void {
    if (!failure || failure.kind === 'request') {
      this.#failures = 0
      this.#pauses = 0
      this.#outage = undefined
    } else if (
      ++this.#failures >= FAILURES_TO_TRIP ||
      this.#outage ||
      failure.kind === 'login' ||
      failure.retryAfterMs
    ) {
      const pause = failure.retryAfterMs ?? FIRST_PAUSE_MS * 2 ** this.#pauses
      this.#pausedUntil = Date.now() + Math.min(pause, LONGEST_PAUSE_MS)
      this.#outage = failure
    }
  }
}
