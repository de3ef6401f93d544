import type { Conversations } from '../runtime/feature.ts'
import type { Account } from './account.ts'

/** Load balancers commonly close a connection that has been idle for a minute. */
const PING_AFTER_MS = 25_000
const ACTIVE_FOR_MS = 5 * 60_000
const PING_DEADLINE_MS = 5000
/** Loading the SDK must not delay the answer to the event that woke us. */
const START_DELAY_MS = 50

/** Keeps a connection open while somebody is at work, since a cold call takes three times as long. */
export class Warmth {
  readonly #account: Account
  readonly #conversations: Conversations
  #timer?: NodeJS.Timeout
  #activeAt = 0

  constructor(account: Account, conversations: Conversations) {
    this.#account = account
    this.#conversations = conversations
  }

  /** Somebody is at work. */
  stir(): void {
    this.#activeAt = Date.now()
    this.#timer ??= setTimeout(() => this.#tick(), START_DELAY_MS).unref()
  }

  close(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }

  #tick(): void {
    const { login } = this.#account
    this.#timer = undefined
    if (!login || Date.now() - this.#activeAt > ACTIVE_FOR_MS || this.#conversations.all().length === 0) return
    if (Date.now() - login.usedAt >= PING_AFTER_MS && !login.health.outage) {
      login
        .connect()
        .then((connection) => connection.ping(PING_DEADLINE_MS))
        .catch(() => {})
    }
    const dueInMs = login.usedAt + PING_AFTER_MS - Date.now()
    this.#timer = setTimeout(() => this.#tick(), dueInMs > 0 ? dueInMs : PING_AFTER_MS).unref()
  }
}
