import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { remember } from '../../core/bounded.ts'
import type { Locations } from '../../core/locations.ts'
import { CrewError } from '../errors.ts'
import { isGone, readBinding } from './binding.ts'
import { editsFolder } from './edits.ts'
import { type Home, type Occupant, Seat } from './seat.ts'

const MAX_ENDED = 100

/** The windows of this machine. A closed one stays until the bus has heard of its end. */
export class Roster {
  readonly #seats = new Map<string, Seat>()
  readonly #ended = new Map<string, number | undefined>()
  readonly #locations: Locations
  readonly #onChange: (seat: Seat) => void
  #home: Home

  constructor(locations: Locations, home: Home, onChange: (seat: Seat) => void) {
    this.#locations = locations
    this.#home = home
    this.#onChange = onChange
    this.#restore()
  }

  all(): Seat[] {
    return [...this.#seats.values()]
  }

  open(): Seat[] {
    return this.all().filter(({ isOpen }) => isOpen)
  }

  closed(): Seat[] {
    return this.all().filter(({ isOpen }) => !isOpen)
  }

  get(conversation: string): Seat | undefined {
    return this.#seats.get(conversation)
  }

  /** The seat of a conversation that has just been heard from. */
  enter(occupant: Occupant): Seat {
    const known = this.#seats.get(occupant.conversation)
    if (known?.isOpen && occupant.owner === 'proxy' && !known.isGone) {
      // The host knows best when its conversation ends.
      if (known.binding.owner === 'host') return known
      if (known.superseded.has(occupant.pid)) throw new CrewError('fenced', `${known.name} has been resumed elsewhere.`)
    }
    const seat = known ?? new Seat(this.#locations, this.#home, occupant)
    this.#seats.set(seat.id, seat)
    if (seat.occupy(occupant) || !known) this.#onChange(seat)
    return seat
  }

  /** Whether this very process has ended the conversation, so that a late request of its own reopens nothing. */
  hasEnded({ conversation, pid }: Occupant): boolean {
    return this.#ended.has(conversation) && this.#ended.get(conversation) === pid
  }

  /** A process that has been replaced can't close its successor's window. */
  leave(conversation: string, pid?: number): void {
    const seat = this.#seats.get(conversation)
    if (!seat?.isOpen || (pid !== undefined && pid !== seat.binding.pid)) return
    seat.save({ closed: true })
    remember(this.#ended, conversation, seat.binding.pid, MAX_ENDED)
    this.#onChange(seat)
  }

  closeTheGone(): void {
    for (const seat of this.open()) if (seat.isGone) this.leave(seat.id)
  }

  drop(seat: Seat): void {
    this.#seats.delete(seat.id)
    seat.discard()
  }

  moveTo(home: Home): void {
    this.#home = home
    for (const seat of this.all()) seat.moveTo(home)
  }

  /** Takes up the windows that the last daemon left open. */
  #restore(): void {
    const folder = editsFolder(this.#locations)
    for (const key of existsSync(folder) ? readdirSync(folder) : []) {
      const binding = readBinding(this.#locations, key)
      if (typeof binding === 'string') {
        rmSync(join(folder, key), { force: true })
        continue
      }
      const seat = new Seat(this.#locations, this.#home, binding)
      if (binding.closed || isGone(binding)) seat.save({ closed: true })
      seat.isGreeted = true
      this.#seats.set(seat.id, seat)
    }
  }
}
