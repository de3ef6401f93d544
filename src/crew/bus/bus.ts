import { HOUR } from '../../core/units.ts'
import { digest } from '../credentials.ts'
import type { Identity, Link } from '../link.ts'
import { isTool } from '../tools/catalog.ts'
import { type Operation, parseArguments } from '../tools/operations.ts'
import { Call } from './call.ts'
import { HANDLERS } from './handlers.ts'
import type { Store } from './store.ts'
import { expire, prune } from './sweep.ts'
import { transact, type Work } from './work.ts'

/** The crew's one implementation, on either store. */
export class Bus {
  readonly store: Store
  readonly #clock: () => number
  #prunedAt = 0

  constructor(store: Store, clock: () => number = Date.now) {
    this.store = store
    this.#clock = clock
  }

  readonly call: Link = async (identity, { operation, args, id }, signal) => {
    const parsed = parseArguments(operation, args)
    const chosenId = parsed.request_id ?? id
    const call = new Call({
      store: this.store,
      clock: this.#clock,
      identity,
      attending: isTool(operation),
      requestId: chosenId === undefined ? undefined : digest(JSON.stringify([operation, chosenId])),
      signal,
    })
    return HANDLERS[operation as Operation](call, parsed as never)
  }

  /** Fails as any call would. */
  authenticate(identity: Identity): Promise<void> {
    const call = new Call({ store: this.store, clock: this.#clock, identity, attending: false })
    return call.read(async () => {})
  }

  /** For those who run the bus: it checks no credential. */
  readonly transact = <T>(run: (work: Work) => Promise<T>): Promise<T> => transact(this.store, this.#clock, run)

  /** Frees what has expired, and now and then drops old history. Any number of processes may do so at once. */
  async sweep(): Promise<void> {
    await expire(this.transact)
    if (this.#clock() - this.#prunedAt < HOUR) return
    this.#prunedAt = this.#clock()
    await prune(this.transact)
  }
}
