import { rmSync } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '../../core/text.ts'
import { SECOND } from '../../core/units.ts'
import type { Runtime } from '../../runtime/feature.ts'
import { writeAtomically } from '../../system/files.ts'
import type { LockView } from '../bus/locks.ts'
import { CrewError } from '../errors.ts'
import { LIFETIMES } from '../limits.ts'
import type { Identity, Request } from '../link.ts'
import type { Membership } from '../team/membership.ts'
import { isTool } from '../tools/catalog.ts'
import { noSuchTool } from '../tools/operations.ts'
import { Attendant, GREETING_GRACE_MS } from './attendant.ts'
import { bindingsFolder, ifDiskAllows, pendingPath } from './binding.ts'
import { type Connection, connect } from './connection.ts'
import { keepTrying, within } from './pacing.ts'
import { withPlace } from './places.ts'
import type { Roster } from './roster.ts'
import type { Seat } from './seat.ts'

const TEND_MS = 5 * SECOND
/** A team's server that is down must not double the wait of whoever comes next. */
const SEE_OFF_MS = 300

export interface CrewParts {
  runtime: Runtime
  roster: Roster
  membership?: Membership
  onLocks(): void
  onLost(): void
}

export interface ToolRequest extends Request {
  args: Record<string, unknown>
}

/** The machine's side of a crew that is at work. While a window is alone none of this is loaded. */
export class Crew {
  /** A copy of the bus's, so that an edit is checked without asking it. */
  locks: LockView[] = []
  /** Why the bus can't be followed just now. */
  problem?: string
  readonly connection: Connection
  readonly #parts: CrewParts
  readonly #attendants = new Map<Seat, Attendant>()
  readonly #stopping = new AbortController()
  readonly #timer = setInterval(() => void this.#tend(), TEND_MS)
  #isPending?: boolean

  /** It waits for the local bus, and never for a team's server. */
  static async start(parts: CrewParts): Promise<Crew> {
    const crew = new Crew(parts, await connect(parts.runtime, parts.membership, parts.onLost))
    const caughtUp = Promise.all([crew.#tend(), new Promise<void>((resolve) => crew.#followLocks(resolve))])
    if (!parts.membership) await caughtUp
    void dropOldBindings(parts).catch(() => undefined)
    return crew
  }

  private constructor(parts: CrewParts, connection: Connection) {
    this.#parts = parts
    this.connection = connection
  }

  attendantOf(seat: Seat): Attendant {
    const known = this.#attendants.get(seat)
    if (known) return known
    const attendant = new Attendant(this.#parts.runtime, this.connection, seat)
    this.#attendants.set(seat, attendant)
    if (!seat.isGreeted) setTimeout(() => attendant.nudge(), GREETING_GRACE_MS + 1)
    return attendant
  }

  /** Brings the bus up to date with a seat, and lets go of one that has closed. It never rejects. */
  async attend(seat: Seat): Promise<void> {
    const attendant = this.attendantOf(seat)
    const wasClosed = !seat.isOpen
    await attendant.sync().catch(() => undefined)
    if (!wasClosed || seat.isOpen || !this.#attendants.delete(seat)) return
    attendant.stop()
    this.#parts.roster.drop(seat)
  }

  /** Waits for the bus to hear of the windows that have closed. */
  async seeOff(): Promise<void> {
    const closed = this.#parts.roster.closed()
    if (closed.length > 0) await within(SEE_OFF_MS, () => Promise.all(closed.map((seat) => this.attend(seat))))
  }

  /** Calls a tool for a window; or, with only a folder, for the console. */
  async callTool(caller: Seat | string, request: ToolRequest, signal: AbortSignal): Promise<unknown> {
    if (!isTool(request.operation)) throw noSuchTool(request.operation)
    const isConsole = typeof caller === 'string'
    const placed = {
      ...request,
      args: await withPlace(request.operation, request.args, isConsole ? caller : caller.binding.root),
    }
    if (!isConsole) return this.attendantOf(caller).call(placed, signal)
    return this.connection.link({ credential: this.connection.token }, placed, signal)
  }

  /** Passes on a hook helper's request as it is: a refusal here is never mended with a resume. */
  async relay(conversation: string, identity: Identity, request: Request, signal: AbortSignal): Promise<unknown> {
    const { roster } = this.#parts
    const seat = roster.get(conversation)
    if (seat?.isOpen) await this.attendantOf(seat).ready()
    if (!seat?.isOpen || seat.binding.credential !== identity.credential) {
      throw new CrewError('unauthorized', 'The window is closed, or has been resumed since its binding was read.')
    }
    if (request.operation !== 'close_window') return this.connection.link(identity, request, signal)
    roster.leave(conversation)
    await this.attend(seat)
    return { closed: true }
  }

  /** With `leaving`, the windows end on the bus. Without, they stay open for the next daemon. */
  async stop({ leaving = false } = {}): Promise<void> {
    clearInterval(this.#timer)
    this.#stopping.abort()
    const attendants = [...this.#attendants.values()]
    for (const attendant of attendants) attendant.stop()
    if (leaving) await Promise.all(attendants.map((attendant) => attendant.close()))
    await this.connection.close?.()
  }

  /** Windows are renewed before the sweep, which after a long sleep would take them all for silent. */
  async #tend(): Promise<void> {
    const { roster, runtime } = this.#parts
    roster.closeTheGone()
    await Promise.all(roster.all().map((seat) => this.attend(seat)))
    await this.connection.sweep?.().catch((error) => runtime.log(`The crew can't sweep: ${messageOf(error)}`))
  }

  #followLocks(onAnswer: () => void): void {
    const { signal } = this.#stopping
    void keepTrying(signal, async () => {
      try {
        for (let seen: string | undefined; !signal.aborted; onAnswer()) {
          const { locks, parked, stamp } = await this.connection.asAgent('follow_crew', { seen }, signal)
          seen = stamp
          this.problem = undefined
          this.locks = locks
          this.#notePending(parked || locks.length > 0)
          this.#parts.onLocks()
        }
      } catch (error) {
        this.problem = messageOf(error)
        onAnswer()
      }
    })
  }

  #notePending(isPending: boolean): void {
    if (this.#parts.membership || isPending === this.#isPending) return
    this.#isPending = isPending
    const path = pendingPath(this.#parts.runtime.locations)
    if (isPending) ifDiskAllows(() => writeAtomically(path, ''))
    else rmSync(path, { force: true })
  }
}

/** By now the bus has forgotten their windows too. */
async function dropOldBindings({ runtime, roster }: CrewParts): Promise<void> {
  const folder = bindingsFolder(runtime.locations)
  for (const name of await readdir(folder)) {
    const isOld = (await stat(join(folder, name))).mtimeMs < Date.now() - LIFETIMES.history
    if (isOld && !roster.all().some(({ key }) => name.startsWith(key))) await rm(join(folder, name))
  }
}
