import { SECOND } from '../../core/units.ts'
import { digest } from '../credentials.ts'
import { CrewError } from '../errors.ts'
import type { Identity } from '../link.ts'
import type { Window } from './schema.ts'
import type { Store } from './store.ts'
import { type Acting, transact, type Work } from './work.ts'

/** A tool that only looks still shows that its window is attending, but need not say so each time. */
const ACTIVITY_GRAIN_MS = 10 * SECOND

export interface CallOptions {
  store: Store
  clock: () => number
  identity: Identity
  /** Whether a model or a person is calling, and not Gaffer for them. */
  attending: boolean
  requestId?: string
  signal?: AbortSignal
}

type Step<T> = (acting: Acting) => Promise<T>

/** One request's way into the store. Each step checks the credential and the epoch again. */
export class Call {
  readonly #options: CallOptions
  readonly #hash: string

  constructor(options: CallOptions) {
    this.#options = options
    this.#hash = digest(options.identity.credential)
  }

  async read<T>(step: Step<T>): Promise<T> {
    const { store, clock, attending } = this.#options
    const work: Work = { db: store.db, store, now: clock(), hint: () => {} }
    const found = await work.db
      .selectFrom('windows')
      .selectAll()
      .where('credential_hash', '=', this.#hash)
      .executeTakeFirst()
    const me = this.#admit(found, work.now)
    if (attending && work.now - me.active_at > ACTIVITY_GRAIN_MS) await this.#touch(work)
    return step({ ...work, me })
  }

  /** The window's row is locked from the check to the commit, so a resume can't slip in between. */
  write<T>(step: Step<T>): Promise<T> {
    const { store, clock } = this.#options
    return transact(store, clock, async (work) => step({ ...work, me: this.#admit(await this.#touch(work), work.now) }))
  }

  /** A write that happens once however often its request is sent. A step that gives nothing has not happened. */
  once<T>(step: Step<T>): Promise<T> {
    const { requestId } = this.#options
    if (requestId === undefined) return this.write(step)
    return this.write(async (acting) => {
      const { db, me, now } = acting
      const receipt = await db
        .selectFrom('receipts')
        .select('result')
        .where('window_id', '=', me.id)
        .where('request_id', '=', requestId)
        .executeTakeFirst()
      if (receipt) return JSON.parse(receipt.result) as T
      const result = await step(acting)
      if (result === undefined) return result
      await db
        .insertInto('receipts')
        .values({ window_id: me.id, request_id: requestId, at: now, result: JSON.stringify(result) })
        .execute()
      return result
    })
  }

  until<T>(topics: string[], seconds: number, attempt: () => Promise<T | undefined>): Promise<T | undefined> {
    return this.#options.store.hints.until(topics, seconds * SECOND, attempt, this.#options.signal)
  }

  #touch({ db, now }: Work): Promise<Window | undefined> {
    return db
      .updateTable('windows')
      .set(this.#options.attending ? { seen_at: now, active_at: now } : { seen_at: now })
      .where('credential_hash', '=', this.#hash)
      .returningAll()
      .executeTakeFirst()
  }

  #admit(window: Window | undefined, now: number): Window {
    if (!window) {
      throw new CrewError('unauthorized', 'The credential is unknown: it was revoked, or its window was resumed.')
    }
    const { epoch = window.epoch } = this.#options.identity
    if (epoch !== window.epoch) throw new CrewError('fenced', `${window.address} has been resumed elsewhere.`)
    if (window.closed_at !== null) throw new CrewError('unauthorized', `${window.address} is closed.`)
    if (window.expires_at !== null && window.expires_at <= now) {
      throw new CrewError('unauthorized', `The credential of ${window.address} has expired.`)
    }
    return window
  }
}
