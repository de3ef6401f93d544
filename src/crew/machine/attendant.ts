import { MINUTE, SECOND } from '../../core/units.ts'
import type { Runtime } from '../../runtime/feature.ts'
import { dueWake, type Greeting, greeting, statesOf } from '../attending.ts'
import type { WindowState } from '../bus/following.ts'
import { isRefusal } from '../errors.ts'
import { type Client, clientOf, type Request } from '../link.ts'
import { countOf, holdText } from '../wording.ts'
import type { Connection } from './connection.ts'
import { enrol, nextCredential, type WakeFrom } from './enrolment.ts'
import { inTurn, keepTrying } from './pacing.ts'
import type { Seat } from './seat.ts'

/** The name under which the daemon watches for a mod. Two daemons never run at once. */
const MOD = 'mod'
const RENEW_MS = MINUTE
/** A start that has not asked for its opening context by now never will. */
export const GREETING_GRACE_MS = 2 * SECOND

/** Keeps the bus in step with one seat, and keeps at hand what the seat's hooks need of the bus. */
export class Attendant {
  /** Tells the bus whatever it has yet to hear. It rejects when that fails, and may be called at any time. */
  readonly sync = inTurn(() => this.#sync())
  readonly #runtime: Runtime
  readonly #connection: Connection
  readonly #seat: Seat
  readonly #client: Client = clientOf((request, signal) => this.#send(request, signal))
  readonly #stopping = new AbortController()
  /** Questions that have held a turn or been answered, which `#state` may not show yet. */
  readonly #dealtWith = new Set<number>()
  #state?: WindowState
  #credential?: string
  #renewed = { at: 0, wakeFrom: '' }
  #isFollowing = false

  constructor(runtime: Runtime, connection: Connection, seat: Seat) {
    this.#runtime = runtime
    this.#connection = connection
    this.#seat = seat
  }

  get #isEnrolled(): boolean {
    return this.#seat.binding.address !== undefined && !this.#seat.mustResume
  }

  async ready(): Promise<void> {
    if (!this.#isEnrolled) await this.sync()
  }

  /** A tool call of the window's. A credential that has expired, as over a long sleep, is replaced on the way. */
  async call(request: Request, signal?: AbortSignal): Promise<unknown> {
    await this.ready()
    const result = await this.#send(request, signal).catch(async (error: unknown) => {
      if (!isRefusal(error) || !this.#seat.isOpen) throw error
      await this.sync()
      return this.#send(request, signal)
    })
    const { reply_to } = request.args as { reply_to?: number }
    if (this.#state?.questions.some(({ id }) => id === reply_to)) this.#dealtWith.add(Number(reply_to))
    return result
  }

  async greeting(signal: AbortSignal): Promise<Greeting> {
    await this.ready()
    return greeting(this.#client, signal)
  }

  /** The text that holds a turn for the oldest question which has held none. It waits for nothing. */
  hold(): string | undefined {
    const question = this.#state?.questions.find(({ id }) => !this.#dealtWith.has(id))
    if (!question) return undefined
    this.#dealtWith.add(question.id)
    this.nudge()
    return holdText(question)
  }

  /** As `sync`, for a caller who doesn't wait. What fails is tried again at the next one. */
  nudge(): void {
    this.sync().catch(() => undefined)
  }

  stop(): void {
    this.#stopping.abort()
    this.#runtime.conversations.notify(this.#seat.id, { kind: 'status', key: 'crew' })
  }

  /** Tells the bus that the window has ended. If it can't be told, the window lapses there. */
  async close(): Promise<void> {
    if (this.#seat.binding.address !== undefined) await this.#client('close_window', {}).catch(() => undefined)
  }

  async #sync(): Promise<void> {
    const seat = this.#seat
    if (this.#stopping.signal.aborted) return
    if (!seat.isOpen) return this.close()
    const wakeFrom = this.#runtime.settings.for().config.crew.wake_from
    if (!this.#isEnrolled) await this.#enrol(wakeFrom)
    if (!this.#isFollowing) void this.#follow()
    if (Date.now() - this.#renewed.at >= RENEW_MS || this.#renewed.wakeFrom !== wakeFrom) {
      await this.#client('renew_window', { wake_from: wakeFrom })
      this.#renewed = { at: Date.now(), wakeFrom }
    }
    for (const question of this.#dealtWith) {
      if (this.#state?.questions.some(({ id }) => id === question)) await this.#client('mark_held', { question })
      else this.#dealtWith.delete(question)
    }
    const { turn } = seat
    if (turn) await this.#client('report_turn', turn)
    if (seat.turn === turn) seat.turn = undefined
    if (this.#state) await this.#watch(this.#state)
  }

  async #enrol(wakeFrom: WakeFrom): Promise<void> {
    this.#credential ??= nextCredential(this.#seat)
    const { address, epoch } = await enrol(this.#connection.asAgent, this.#seat, this.#credential, wakeFrom)
    if (this.#stopping.signal.aborted) return
    this.#seat.save({ credential: this.#credential, address, epoch })
    this.#seat.mustResume = false
    this.#credential = undefined
    this.#renewed = { at: Date.now(), wakeFrom }
  }

  /** The daemon watches while a mod is listening, and leaves a hook's watcher alone. */
  async #watch(state: WindowState): Promise<void> {
    const { id, isGreeted, openedAt } = this.#seat
    const { conversations } = this.#runtime
    if (!isGreeted && Date.now() - openedAt < GREETING_GRACE_MS) return
    if (!conversations.get(id)?.listening) {
      if (state.watcher === MOD) await this.#client('end_watch', { watcher: MOD })
    } else if (state.watcher === undefined) {
      await this.#client('start_watch', { watcher: MOD, by: 'mod' })
    } else {
      const text = await dueWake(this.#client, MOD, state)
      if (text !== undefined) conversations.notify(id, { kind: 'wake', text })
    }
  }

  #follow(): Promise<void> {
    this.#isFollowing = true
    const { signal } = this.#stopping
    return keepTrying(signal, async () => {
      if (this.#seat.isOpen) await this.ready()
      for await (const state of statesOf(this.#client, MOD, signal)) {
        const text = state.unread > 0 ? countOf(state.unread, 'crew message') : undefined
        const hasChanged = state.unread !== (this.#state?.unread ?? 0)
        this.#state = state
        // The wake goes first: any other notice would end the mod's poll just ahead of it.
        await this.sync().catch(() => undefined)
        if (hasChanged) this.#runtime.conversations.notify(this.#seat.id, { kind: 'status', key: 'crew', text })
      }
    })
  }

  async #send(request: Request, signal?: AbortSignal): Promise<unknown> {
    const { credential, epoch } = this.#seat.binding
    try {
      return await this.#connection.link({ credential, epoch }, request, signal)
    } catch (error) {
      if (isRefusal(error) && credential === this.#seat.binding.credential) this.#seat.mustResume = true
      throw error
    }
  }
}
