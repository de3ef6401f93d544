import type { Subscription } from '../../../core/subscription.ts'

/** The waiting room's leave to start heavy commands, one at a time, without a trip. */
export class Ticket {
  readonly #giveBack: () => void
  #state: 'unasked' | 'none' | 'held' | { inUseFor: string } = 'unasked'

  /** `giveBack` tells the room that this window holds no ticket, and would take one. */
  constructor(giveBack: () => void) {
    this.#giveBack = giveBack
  }

  /** Whether the call may start on it: it is free, and the room is all that wants the call. */
  useFor(toolCallId: string, listeners: readonly Subscription[]): boolean {
    if (listeners.length === 0 || !listeners.every(({ takesTicket }) => takesTicket)) return false
    if (this.#state === 'unasked') this.giveBack()
    if (this.#state !== 'held') return false
    this.#state = { inUseFor: toolCallId }
    return true
  }

  /** A command that goes on in the background still fills the room. */
  noteEnd(toolCallId: string, goesOn: boolean): void {
    if (typeof this.#state !== 'object' || this.#state.inUseFor !== toolCallId) return
    if (goesOn) this.giveBack()
    else this.#state = 'held'
  }

  grant(): void {
    this.#state = 'held'
  }

  giveBack(): void {
    this.#state = 'none'
    this.#giveBack()
  }

  /** A new line may lead to a new daemon, which knows nothing of it. */
  reset(): void {
    this.#state = 'unasked'
  }
}
