import { rmSync } from 'node:fs'
import type { Locations } from '../../core/locations.ts'
import { SECOND } from '../../core/units.ts'
import { isAlive, isUnreaped } from '../../system/processes.ts'
import { newSecret } from '../credentials.ts'
import { type Binding, bindingPath, keyOf, readBinding, writeBinding } from './binding.ts'
import { Edits } from './edits.ts'
import { Ground } from './ground.ts'

/** Who has a conversation open: its host, heard through hooks, or an MCP proxy. */
export type Occupant = Pick<Binding, 'conversation' | 'host' | 'root' | 'pid' | 'owner'>

/** Which crew the machine is in. */
export type Home = Pick<Binding, 'endpoint' | 'crew'>

/** One conversation's place in the crew, as this machine sees it. It needs no bus. */
export class Seat {
  readonly key: string
  readonly edits: Edits
  readonly ground = new Ground()
  readonly openedAt = Date.now()
  /** Proxies that a later one has replaced. */
  readonly superseded = new Set<number | undefined>()
  binding: Binding
  /** Set when a registered window has been reopened or has changed hands, until the bus has been told. */
  mustResume = false
  /** What the bus has yet to hear of the conversation's turns. */
  turn?: { state: 'working' | 'idle'; typed: boolean }
  /** Until the opening context has been given, or missed, a wake could repeat what it says. */
  isGreeted = false
  readonly #locations: Locations
  #seenRunningAt = 0

  constructor(locations: Locations, home: Home, occupant: Occupant) {
    this.#locations = locations
    this.key = keyOf(occupant.conversation)
    this.edits = new Edits(locations, this.key)
    this.ground.addProject(occupant.root)
    this.ground.addEdits(this.edits.times.keys())
    const stored = readBinding(locations, this.key)
    const isOurs = typeof stored !== 'string' && stored.crew === home.crew
    this.binding = isOurs ? stored : freshBinding(home, occupant)
    if (!isOurs) this.save({})
  }

  get id(): string {
    return this.binding.conversation
  }

  get isOpen(): boolean {
    return !this.binding.closed
  }

  /** Its address; or, before it has one, enough for a person to know it by. */
  get name(): string {
    return this.binding.address ?? `another ${this.binding.host} window in ${this.binding.root}`
  }

  /** Says whether anything has changed. */
  occupy({ host, root, pid = this.isOpen ? this.binding.pid : undefined, owner }: Occupant): boolean {
    const { binding } = this
    const changesHands = binding.closed || binding.pid !== pid
    if (!changesHands && binding.root === root && binding.owner === owner) return false
    if (binding.owner === 'proxy' && owner === 'proxy' && binding.pid !== pid) this.superseded.add(binding.pid)
    this.mustResume ||= changesHands && binding.address !== undefined
    this.ground.addProject(root)
    this.save({ host, root, pid, owner, closed: false, bound_at: Date.now() })
    return true
  }

  get isGone(): boolean {
    const { pid } = this.binding
    if (pid === undefined) return false
    if (!isAlive(pid)) return true
    // The closer look reads a file, and every contested edit asks this of every window.
    if (Date.now() - this.#seenRunningAt < SECOND) return false
    if (isUnreaped(pid)) return true
    this.#seenRunningAt = Date.now()
    return false
  }

  /** Starts over in another crew. */
  moveTo(home: Home): void {
    this.mustResume = false
    this.save({ ...freshBinding(home, this.binding), address: undefined, closed: this.binding.closed })
  }

  noteTurn(state: 'working' | 'idle', typed = false): void {
    this.turn = { state, typed: typed || (this.turn?.typed ?? false) }
    this.isGreeted = true
  }

  save(change: Partial<Binding>): void {
    this.binding = { ...this.binding, ...change }
    writeBinding(this.#locations, this.binding)
  }

  /** A window that was never registered leaves nothing behind. */
  discard(): void {
    this.edits.discard()
    if (this.binding.address === undefined) rmSync(bindingPath(this.#locations, this.key), { force: true })
  }
}

function freshBinding(home: Home, { conversation, host, root, pid, owner }: Occupant): Binding {
  const occupant = { conversation, host, root, pid, owner }
  return {
    version: 1,
    ...occupant,
    ...home,
    credential: newSecret('window'),
    epoch: 1,
    bound_at: Date.now(),
    closed: false,
  }
}
