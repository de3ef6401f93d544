import type { Subscription } from '../../../core/subscription.ts'

export interface TicketParts {
  /** Tells the waiting room that this window holds no ticket, and would take one. */
  giveBack(): void
  /** Sends the reports that are waiting. */
  deliver(): void
}

/** The waiting room's leave to start one heavy command without a trip. */
export class Ticket {
  readonly #parts: TicketParts
  #state: 'unasked' | 'none' | 'held' = 'unasked'

  constructor(parts: TicketParts) {
    this.#parts = parts
  }

  /** Uses it up, if it is held and the waiting room is all that wants this call. */
  useFor(listeners: readonly Subscription[]): boolean {
    if (listeners.length === 0 || !listeners.every(({ takesTicket }) => takesTicket)) return false
    const before = this.#state
    this.#state = 'none'
    if (before === 'unasked') this.#parts.giveBack()
    return before === 'held'
  }

  grant(): void {
    this.#state = 'held'
  }

  /** Another window is waiting to hear whether it was used. If so, the report of that call says it. */
  recall(): void {
    if (this.#state === 'held') this.#parts.giveBack()
    else this.#parts.deliver()
    this.#state = 'none'
  }

  /** A new line may lead to a new daemon, which knows nothing of it. */
  reset(): void {
    this.#state = 'unasked'
  }
}
