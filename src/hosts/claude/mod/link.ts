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
  /** `resting` is after the user has stopped the daemon: the next event starts it again. */
  #state: 'resting' | 'starting' | 'up' | 'down' | 'closed' = 'resting'
  #starting: Promise<void> = Promise.resolve()
  /** Rises with each new start, which voids whatever the earlier ones still await. */
  #epoch = 0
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
  async call<T>(client: Client, name: string, request: unknown, timeoutMs: number): Promise<T> {
    if (!this.isUp) throw new Error("Gaffer's daemon can't be reached.")
    const epoch = this.#epoch
    return post<T>(client, this.#locations, name, request, timeoutMs).catch((error: unknown) => {
      if (!(error instanceof Rejected) && epoch === this.#epoch) this.#lose(error)
      throw error
    })
  }

  start(): void {
    const wasDown = this.#state === 'down'
    if (this.#state === 'closed') return
    const epoch = ++this.#epoch
    const looked = this.#look(epoch)
    const connected = looked
      .then(() => this.#launch(epoch))
      .catch((error: unknown) => {
        if (epoch === this.#epoch) this.#retryLater(error)
      })
    if (wasDown) return
    this.#state = 'starting'
    this.looked = within(this.#client, START_PATIENCE_MS, looked)
    this.#starting = within(this.#client, START_PATIENCE_MS, connected)
  }

  close(): void {
    this.#state = 'closed'
    this.#epoch++
  }

  async #look(epoch: number): Promise<void> {
    const { pid, isPrivate } = await probe(this.#client, this.#locations)
    this.#conversation.pid = pid
    if (isPrivate) await this.#greet(epoch).catch(() => undefined)
  }

  async #launch(epoch: number): Promise<void> {
    if (epoch !== this.#epoch || this.isUp) return
    await startDaemon(this.#client)
    await this.#greet(epoch)
  }

  async #greet(epoch: number): Promise<void> {
    if (epoch !== this.#epoch) return
    const greeting = await this.#watch(undefined, GREET_WITHIN_MS)
    if (epoch !== this.#epoch) return
    this.#state = 'up'
    this.#upSince = Date.now()
    this.#listener.onUp()
    this.#follow(epoch, greeting).catch((error: unknown) => {
      if (epoch === this.#epoch) this.#lose(error)
    })
  }

  async #follow(epoch: number, greeting: WatchReply): Promise<void> {
    let stamp: string | undefined
    for (let reply = greeting; epoch === this.#epoch; reply = await this.#watch(stamp, WATCH_MS + GREET_WITHIN_MS)) {
      if (reply.snapshot) this.#listener.onSnapshot(reply.snapshot)
      stamp = reply.snapshot?.stamp ?? stamp
      for (const notice of reply.notices) this.#listener.onNotice(notice)
      if (reply.stopped) {
        this.#state = 'resting'
        return
      }
    }
  }

  #watch(stamp: string | undefined, timeoutMs: number): Promise<WatchReply> {
    return post(this.#client, this.#locations, 'watch', { conversation: this.#conversation, stamp }, timeoutMs)
  }

  /** The first loss is mended at once. A daemon that keeps dying is started ever more slowly. */
  #lose(error: unknown): void {
    if (Date.now() - this.#upSince > HEALTHY_AFTER_MS) this.#failures = 0
    if (this.#failures > 0) {
      this.#retryLater(error)
    } else {
      this.#failures++
      this.start()
    }
  }

  #retryLater(error: unknown): void {
    const epoch = ++this.#epoch
    this.#state = 'down'
    this.#listener.onDown(messageOf(error))
    const delay = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** Math.max(0, this.#failures++ - 1))
    this.#client.after(delay, () => epoch === this.#epoch && this.start())
  }
}
