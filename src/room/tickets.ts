import { MINUTE, SECOND } from '../core/units.ts'
import type { Notice } from '../runtime/wire.ts'

export interface TicketParts {
  /** Looks at the machine, and says whether the room is empty and any known command would fit. */
  isSpare(): Promise<boolean>
  notify(conversation: string, notice: Notice): void
}

interface Ticket {
  holder: string
  issuedAt: number
  timer?: NodeJS.Timeout
  /** Once it has been called in: who waits for it. */
  waiters?: (() => void)[]
}

const REVIEW_EVERY = 5 * SECOND
const LASTS = 10 * MINUTE
/** A window answers in a few milliseconds unless it is frozen, and then it starts no command either. */
export const RECALL_WITHIN_MS = 250

/**
 * While the room stands empty, the window that used it last may start heavy commands, one at a time, without
 * asking. There is one ticket, and nobody is let in by the door until it has been given back, so the room is never overfilled.
 */
export class Tickets {
  readonly #parts: TicketParts
  /** The windows that know what a ticket is, and hold none. */
  readonly #takers = new Set<string>()
  #ticket?: Ticket

  constructor(parts: TicketParts) {
    this.#parts = parts
  }

  async offer(conversation: string): Promise<void> {
    const mayHaveIt = (): boolean => !this.#ticket && this.#takers.has(conversation)
    if (!mayHaveIt() || !(await this.#parts.isSpare()) || !mayHaveIt()) return
    this.#takers.delete(conversation)
    this.#ticket = { holder: conversation, issuedAt: Date.now() }
    this.#reviewLater(this.#ticket)
    this.#parts.notify(conversation, { kind: 'ticket', isValid: true })
  }

  /** Hears from a window that it gives its ticket back, or never had one. */
  takeBack(conversation: string): void {
    this.forget(conversation)
    this.#takers.add(conversation)
  }

  forget(conversation: string): void {
    this.#takers.delete(conversation)
    if (this.#ticket?.holder === conversation) this.#void(this.#ticket)
  }

  /** Calls the ticket in, if it is out. Resolves once no command can start on it. */
  recall(): Promise<void> | undefined {
    const ticket = this.#ticket
    if (!ticket) return undefined
    if (!ticket.waiters) {
      ticket.waiters = []
      clearTimeout(ticket.timer)
      ticket.timer = setTimeout(() => this.#void(ticket), RECALL_WITHIN_MS).unref()
      this.#parts.notify(ticket.holder, { kind: 'ticket', isValid: false })
    }
    return new Promise((resolve) => ticket.waiters?.push(resolve))
  }

  #void({ timer, waiters = [] }: Ticket): void {
    clearTimeout(timer)
    this.#ticket = undefined
    for (const resolve of waiters) resolve()
  }

  /** The memory that the ticket counted on may be taken, by a long command of its holder's too. */
  #reviewLater(ticket: Ticket): void {
    const review = async (): Promise<void> => {
      const isGood = Date.now() - ticket.issuedAt < LASTS && (await this.#parts.isSpare())
      if (this.#ticket !== ticket || ticket.waiters) return
      if (isGood) this.#reviewLater(ticket)
      else void this.recall()
    }
    ticket.timer = setTimeout(review, REVIEW_EVERY).unref()
  }
}
