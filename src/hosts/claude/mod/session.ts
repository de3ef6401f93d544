import type { AgentEvent, Conversation } from '../../../core/events.ts'
import type { Locations } from '../../../core/locations.ts'
import type { Judgement } from '../../../guard/judgement.ts'
import { findSetup, type Setup } from '../../../guard/setup.ts'
import type { EventsRequest, Notice, Reply, Report, Snapshot } from '../../../runtime/wire.ts'
import { type Client, within } from './client.ts'
import { Display } from './display.ts'
import { Link } from './link.ts'
import { Outbox } from './outbox.ts'
import { isCurrent, readSnapshot } from './saved-snapshot.ts'
import { installationOf, Rejected } from './socket.ts'
import { Ticket } from './ticket.ts'

const BATCH_AFTER_MS = 250
const DELIVER_WITHIN_MS = 5000
const FLUSH_WITHIN_MS = 200

/** A judged call whose end has not been seen. */
export interface OpenCall {
  judgement: Judgement
  /** Whether the daemon is waiting to hear of its end. */
  isAwaited: boolean
  decisionId?: string
}

/** The mod's side of one conversation. */
export class Session {
  readonly conversation: Conversation
  readonly locations: Locations
  readonly setup: Promise<Setup>
  readonly link: Link
  readonly display: Display
  readonly ticket: Ticket
  readonly calls = new Map<string, OpenCall>()
  readonly created = new Set<string>()
  snapshot?: Snapshot
  /** Where the last call was made. */
  cwd?: string
  /** How often Gaffer has held the turn since its prompt. */
  stopBlocks = 0
  readonly #client: Client
  readonly #outbox = new Outbox()
  #isDeliveryDue = false
  #delivering?: Promise<void>

  static async open(client: Client, id: string, canAsk: boolean): Promise<Session> {
    const [locations, root] = await Promise.all([client.locations(), client.root()])
    const realRoot = (await client.stat(root))?.realPath ?? root
    const session = new Session(client, { id, host: 'claude', root: realRoot, canAsk }, locations)
    session.link.start()
    return session
  }

  private constructor(client: Client, conversation: Conversation, locations: Locations) {
    this.#client = client
    this.setup = installationOf(client).then((installation) => findSetup(locations, installation, client.facts))
    this.conversation = conversation
    this.locations = locations
    this.display = new Display(client)
    this.ticket = new Ticket(() => void this.#returnTicket().catch(() => undefined))
    this.link = new Link(client, locations, conversation, {
      onUp: () => {
        this.display.note('daemon')
        this.ticket.reset()
        this.#deliverSoon()
      },
      onDown: (why) => {
        this.display.note('daemon', 'daemon down, guard only')
        this.display.tellOnce(`The daemon can't be reached, so only the guard is at work. ${why}`, 'daemon')
      },
      onSnapshot: (snapshot) => this.#adopt(snapshot),
      onNotice: (notice) => this.#heed(notice),
    })
  }

  /** Brings `snapshot` up to date as far as can be, and says why it can't be relied on, if it can't. */
  async refresh(client: Client): Promise<readonly string[]> {
    if ((await this.link.ready()) && this.snapshot) return this.snapshot.problems
    this.snapshot = (await readSnapshot(client, this.locations, this.conversation.root)) ?? this.snapshot
    if (this.snapshot && (await isCurrent(client, this.snapshot))) return this.snapshot.problems
    return ["The daemon can't be reached, and your settings can't be read without it."]
  }

  /**
   * Waits for the first snapshot. It does not wait for a daemon to be launched unless the user has settings or
   * hooks, since only those can want an answer from a daemon that knows of no other window.
   */
  async learnListeners(client: Client): Promise<void> {
    await this.link.looked
    if (this.link.isUp) return
    const { config } = this.locations
    const own = [
      `${config}/config.toml`,
      `${config}/credentials-team.json`,
      `${config}/hooks`,
      `${this.conversation.root}/.gaffer`,
    ]
    if ((await Promise.all(own.map(client.stat))).some(Boolean)) await this.link.ready()
  }

  /** The project's folder moves with a change of work tree, and other settings may hold there. */
  async followRoot(client: Client): Promise<void> {
    const root = await client.root()
    const realRoot = (await client.stat(root))?.realPath ?? root
    if (realRoot === this.conversation.root) return
    this.conversation.root = realRoot
    this.snapshot = undefined
    this.link.start()
  }

  /** Never waits and never throws. A report that nobody is waiting for goes with the next batch. */
  report(event: AgentEvent, { urgent, ...links }: Pick<Report, 'decided' | 'settles'> & { urgent?: boolean }): void {
    this.#outbox.add(event, links)
    if (urgent) void this.#deliver()
    else this.#deliverSoon()
  }

  /** The daemon's answer, or `undefined` when there is none to be had. */
  async ask(client: Client, decide: EventsRequest['decide'], timeoutMs: number): Promise<Reply | undefined> {
    // The daemon would judge the turn on old evidence, and count its blocks afresh when the prompt arrived.
    if (decide?.event.name === 'Stop' && this.#outbox.isBehind) return undefined
    const reply = await this.#send<Reply>(client, decide, timeoutMs).catch(() => undefined)
    this.display.usd = reply?.session_usd ?? this.display.usd
    return reply
  }

  async end(client: Client): Promise<void> {
    await within(client, FLUSH_WITHIN_MS, this.#deliver())
    this.link.close()
  }

  async #send<T>(client: Client, decide: EventsRequest['decide'], timeoutMs: number): Promise<T> {
    const reports = this.#outbox.batch()
    const request: EventsRequest = {
      conversation: this.conversation,
      sender: this.#outbox.sender,
      session_usd: this.display.usd,
      reports,
      decide,
    }
    try {
      const answer = await this.link.call<T>(client, 'events', request, timeoutMs)
      this.#outbox.acknowledge(reports)
      return answer
    } catch (error) {
      // Reports that the daemon turns down would block the ones behind them for ever.
      if (error instanceof Rejected && !decide) this.#outbox.acknowledge(reports)
      throw error
    }
  }

  /** The room must first hear of what was started on it. */
  async #returnTicket(): Promise<void> {
    await this.#deliver()
    await this.link.call(this.#client, 'room.ticket', { conversation: this.conversation.id }, DELIVER_WITHIN_MS)
  }

  #deliver(): Promise<void> {
    this.#delivering ??= this.#drain().finally(() => {
      this.#delivering = undefined
      if (this.link.isUp) this.#deliverSoon()
    })
    return this.#delivering
  }

  async #drain(): Promise<void> {
    while (!this.#outbox.isEmpty && (await this.link.ready())) {
      await this.#send(this.#client, undefined, DELIVER_WITHIN_MS).catch(() => undefined)
    }
  }

  #deliverSoon(): void {
    if (this.#isDeliveryDue || this.#outbox.isEmpty) return
    this.#isDeliveryDue = true
    this.#client.after(BATCH_AFTER_MS, () => {
      this.#isDeliveryDue = false
      void this.#deliver()
    })
  }

  #adopt(snapshot: Snapshot): void {
    this.snapshot = snapshot
    this.display.note('config', snapshot.problems.length > 0 ? 'config has a mistake' : undefined)
    for (const problem of snapshot.problems)
      this.display.tellOnce(`Nothing is allowed until this is put right. ${problem}`)
  }

  #heed(notice: Notice): void {
    if (notice.kind === 'status') this.display.note(notice.key, notice.text)
    else if (notice.kind === 'log') this.display.tell(notice.text)
    else if (notice.kind === 'wake') this.#client.submit(notice.text).catch(() => undefined)
    else if (notice.isValid) this.ticket.grant()
    else this.ticket.giveBack()
  }
}
