import type { Conversation } from '../../../core/events.ts'
import type { Locations } from '../../../core/locations.ts'
import { messageOf } from '../../../core/text.ts'
import { type Notice, type Snapshot, WATCH_MS, type WatchReply } from '../../../runtime/wire.ts'
import { type Client, within } from './client.ts'
import { post, probe, Rejected, startDaemon } from './socket.ts'

export interface LinkListener {
  onUp(): void
  onDown(why: string): void
  onSnapshot(snapshot: Snapshot): void
  onNotice(notice: Notice): void
}

const GREET_WITHIN_MS = 6000
/** How long an event waits for a daemon that is starting. */
const START_PATIENCE_MS = 3000
/** A daemon's death breaks the watch within this long of breaking any other request. */
const WATCH_NOTICES_MS = 50
const FIRST_RETRY_MS = 1000
const LAST_RETRY_MS = 60_000
/** A daemon that lasted this long was healthy, so its successor is started at once. */
const HEALTHY_AFTER_MS = 5000

/**
 * One conversation's line to the daemon. It keeps a request open, through which it hears of new settings and
 * notices and of the daemon's death, and the daemon hears of the window's.
 */
export class Link {
  /** Resolves once it is known whether a daemon was running already. */
  looked: Promise<unknown> = Promise.resolve()
  /** While it is `resting`, as after the user has stopped the daemon, the next event starts it again. */
  #state: 'resting' | 'starting' | 'up' | 'down' | 'closed' = 'resting'
  #starting: Promise<void> = Promise.resolve()
  /** Each new start aborts the one before, and whatever that still awaits is void. */
  #attempt = new AbortController()
  #attemptEnded: Promise<void> = Promise.resolve()
  #failures = 0
  #upSince = 0
  readonly #client: Client
  readonly #locations: Locations
  readonly #conversation: Conversation
  readonly #listener: LinkListener

  constructor(client: Client, locations: Locations, conversation: Conversation, listener: LinkListener) {
    this.#client = client
    this.#locations = locations
    this.#conversation = conversation
    this.#listener = listener
  }

  get isUp(): boolean {
    return this.#state === 'up'
  }

  /** Waits for a daemon that is starting, though not for one that has failed to. */
  async ready(): Promise<boolean> {
    if (this.#state === 'resting') this.start()
    if (this.#state === 'starting') await this.#starting
    return this.isUp
  }

  /** Rejects when the daemon can't be reached. `client` is the calling hook's, whose clock stops meanwhile. */
  async call<T>(client: Client, name: string, request: unknown, timeoutMs: number, cancel?: AbortSignal): Promise<T> {
    if (!this.isUp) throw new Error("Gaffer's daemon can't be reached.")
    const { signal } = this.#attempt
    const ended = this.#attemptEnded
    const sentAt = Date.now()
    return post<T>(client, this.#locations, name, request, timeoutMs, cancel).catch(async (error: unknown) => {
      if (error instanceof Rejected || signal.aborted || cancel?.aborted) throw error
      // An interrupt fails a request just as a death does, so deaths are left to the watch. It can't see a hang.
      if (Date.now() - sentAt >= timeoutMs - WATCH_NOTICES_MS) this.#lose(error)
      else await within(client, WATCH_NOTICES_MS, ended)
      throw error
    })
  }

  start(): void {
    if (this.#state === 'closed') return
    const signal = this.#renew()
    const looked = this.#look(signal)
    const connected = looked
      .then(() => this.#launch(signal))
      .catch((error: unknown) => {
        if (!signal.aborted) this.#retryLater(error)
      })
    if (this.#state === 'down') return
    this.#state = 'starting'
    this.looked = within(this.#client, START_PATIENCE_MS, looked)
    this.#starting = within(this.#client, START_PATIENCE_MS, connected)
  }

  close(): void {
    this.#state = 'closed'
    this.#attempt.abort()
  }

  #renew(): AbortSignal {
    this.#attempt.abort()
    this.#attempt = new AbortController()
    const { signal } = this.#attempt
    this.#attemptEnded = new Promise((resolve) => signal.addEventListener('abort', () => resolve()))
    return signal
  }

  async #look(signal: AbortSignal): Promise<void> {
    const { pid, isPrivate } = await probe(this.#client, this.#locations)
    this.#conversation.pid = pid
    if (isPrivate) await this.#greet(signal).catch(() => undefined)
  }

  async #launch(signal: AbortSignal): Promise<void> {
    if (signal.aborted || this.isUp) return
    await startDaemon(this.#client, this.#locations)
    await this.#greet(signal)
  }

  async #greet(signal: AbortSignal): Promise<void> {
    const greeting = await this.#watch(undefined, GREET_WITHIN_MS, signal)
    if (signal.aborted) return
    this.#state = 'up'
    this.#upSince = Date.now()
    this.#listener.onUp()
    this.#follow(greeting, signal).catch((error: unknown) => {
      if (!signal.aborted) this.#lose(error)
    })
  }

  async #follow(greeting: WatchReply, signal: AbortSignal): Promise<void> {
    let stamp: string | undefined
    let reply = greeting
    while (!signal.aborted) {
      if (reply.snapshot) this.#listener.onSnapshot(reply.snapshot)
      stamp = reply.snapshot?.stamp ?? stamp
      for (const notice of reply.notices) this.#listener.onNotice(notice)
      if (reply.stopped) {
        this.#state = 'resting'
        return
      }
      reply = await this.#watch(stamp, WATCH_MS + GREET_WITHIN_MS, signal)
    }
  }

  #watch(stamp: string | undefined, timeoutMs: number, signal: AbortSignal): Promise<WatchReply> {
    return post(this.#client, this.#locations, 'watch', { conversation: this.#conversation, stamp }, timeoutMs, signal)
  }

  /** A daemon that was healthy is replaced in a moment, or at the next event. One that keeps dying, ever more slowly. */
  #lose(error: unknown): void {
    if (Date.now() - this.#upSince > HEALTHY_AFTER_MS) this.#failures = 0
    if (this.#failures > 0) {
      this.#retryLater(error)
      return
    }
    this.#failures++
    this.#state = 'resting'
    // Every window hears of a death at once, and they should not all launch a successor.
    this.#startAfter(Math.random() * FIRST_RETRY_MS)
  }

  #retryLater(error: unknown): void {
    this.#state = 'down'
    this.#listener.onDown(messageOf(error))
    this.#startAfter(Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** Math.max(0, this.#failures++ - 1)))
  }

  #startAfter(ms: number): void {
    const signal = this.#renew()
    this.#client.after(ms, () => signal.aborted || this.start())
  }
}
