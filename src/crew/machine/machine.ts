import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../../core/text.ts'
import type { Runtime } from '../../runtime/feature.ts'
import type { LockView } from '../bus/locks.ts'
import { digest } from '../credentials.ts'
import { CrewError } from '../errors.ts'
import { type Membership, readMembership } from '../team/membership.ts'
import { pendingPath } from './binding.ts'
import type { Crew } from './crew.ts'
import { Roster } from './roster.ts'
import type { Home, Seat } from './seat.ts'

/** The bus is loaded after the request that showed the need for it has been answered. */
const MUSTER_AFTER_MS = 50

/** Knows this machine's windows at next to no cost, and starts the crew once there is a reason to. */
export class Machine {
  readonly roster: Roster
  /** Present once it has started. */
  crew?: Crew
  membership?: Membership
  /** Why the team's file can't be used. Until it can, the machine is in no crew. */
  problem?: string
  readonly #runtime: Runtime
  readonly #onChange: () => void
  #starting?: Promise<Crew>
  #moving: Promise<unknown> = Promise.resolve()

  /** `onChange` is told when windows or locks have come or gone, or a window has entered new ground. */
  constructor(runtime: Runtime, onChange: () => void) {
    this.#runtime = runtime
    this.#onChange = onChange
    this.roster = new Roster(runtime.locations, this.#readHome(), (seat) => this.#heed(seat))
    for (const seat of this.roster.all()) this.#dropIfUnknown(seat)
    this.#musterSoon()
  }

  /** Whether a lone window would miss anything without the bus. */
  get isWanted(): boolean {
    const seats = this.roster.open()
    if (this.#starting || seats.length > 1) return true
    if (seats.length === 0) return false
    return this.membership !== undefined || seats[0]?.binding.address !== undefined || this.#isPending
  }

  /** The projects in which an edit could meet another window's lock or work. `undefined` stands for all of them. */
  get contestedRoots(): Set<string | undefined> {
    const seats = this.roster.open()
    const isRivals = ({ holder }: LockView): boolean => seats.length > 1 || holder !== seats[0]?.binding.address
    // A lock is a promise, so it is kept even to a window that reaches in from another project.
    if (this.crew?.locks.some(isRivals) ?? this.#isPending) return new Set([undefined])
    const neighbours = seats.filter((seat) => seats.some((other) => other !== seat && other.ground.meets(seat.ground)))
    return new Set(neighbours.map(({ binding }) => binding.root))
  }

  noteEdits(seat: Seat, paths: readonly string[]): void {
    seat.edits.add(paths)
    if (seat.ground.addEdits(paths)) this.#onChange()
  }

  /** The locks as they are known now. A team's server is not waited for. */
  async locks(): Promise<LockView[]> {
    const crew = this.crew ?? (this.#isPending ? await this.muster().catch(() => undefined) : undefined)
    const ended = new Set(this.roster.closed().map(({ binding }) => binding.address))
    return crew?.locks.filter(({ holder }) => !ended.has(holder)) ?? []
  }

  /** The crew for whoever is about to look at it: no window that has closed is listed, or holds anything. */
  async currentCrew(): Promise<Crew> {
    const crew = await this.muster()
    await crew.seeOff()
    return crew
  }

  muster(): Promise<Crew> {
    this.#starting ??= this.#moving
      .then(() => this.#start())
      .catch((error: unknown) => {
        this.#starting = undefined
        throw error
      })
    return this.#starting
  }

  /** Follows a join or a leave. One that changes nothing must not cost the windows their tasks and locks. */
  async followMembership(): Promise<void> {
    await this.#moving
    if (this.problem || !isDeepStrictEqual(readMembership(this.#runtime.locations), this.membership)) await this.#move()
  }

  /** Each window ends in the old crew and begins in the new. */
  async #move(): Promise<void> {
    const running = this.#starting
    this.#starting = undefined
    this.#moving = this.#moving.then(async () => {
      const crew = await running?.catch(() => undefined)
      this.crew = undefined
      await crew?.stop({ leaving: true })
      this.roster.moveTo(this.#readHome())
    })
    await this.#moving
    if (this.isWanted) await this.muster()
    this.#onChange()
  }

  async stop(options?: { leaving: boolean }): Promise<void> {
    const crew = await this.#starting?.catch(() => undefined)
    this.#starting = Promise.reject(new CrewError('unavailable', 'The crew has stopped.'))
    this.#starting.catch(() => undefined)
    this.crew = undefined
    await crew?.stop(options)
  }

  get #isPending(): boolean {
    return !this.membership && existsSync(pendingPath(this.#runtime.locations))
  }

  async #start(): Promise<Crew> {
    if (this.problem) throw new CrewError('invalid', this.problem)
    const { Crew } = await import('./crew.ts')
    const { roster, membership } = this
    const onLost = (): void => void this.#move().catch(this.#logFailure)
    const crew = await Crew.start({ runtime: this.#runtime, roster, membership, onLocks: this.#onChange, onLost })
    this.crew = crew
    // Some may have come or gone while it started.
    for (const seat of roster.all()) void crew.attend(seat)
    this.#onChange()
    return crew
  }

  #heed(seat: Seat): void {
    if (this.crew) void this.crew.attend(seat)
    else if (!this.#starting) this.#dropIfUnknown(seat)
    this.#musterSoon()
    this.#onChange()
  }

  /** The bus need not hear of the end of a window that it never knew. */
  #dropIfUnknown(seat: Seat): void {
    if (!seat.isOpen && seat.binding.address === undefined) this.roster.drop(seat)
  }

  #musterSoon(): void {
    if (this.#starting || !this.isWanted) return
    setTimeout(() => {
      // The other window may be one that died unnoticed.
      this.roster.closeTheGone()
      if (this.isWanted) this.muster().catch(this.#logFailure)
    }, MUSTER_AFTER_MS)
  }

  readonly #logFailure = (error: unknown): void => this.#runtime.log(`The crew can't start: ${messageOf(error)}`)

  #readHome(): Home {
    this.membership = undefined
    this.problem = undefined
    try {
      this.membership = readMembership(this.#runtime.locations)
    } catch (error) {
      this.problem = messageOf(error)
    }
    const { endpoint, token } = this.membership ?? { endpoint: 'local', token: '' }
    return { endpoint, crew: digest(JSON.stringify([endpoint, token])) }
  }
}
