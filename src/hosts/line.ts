import type { AgentEvent, Conversation } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { askDaemon, type CallOptions, callDaemon, DaemonAbsent } from '../daemon/client.ts'
import { GAFFER, lineOf } from '../runtime/answers.ts'
import { type EventsRequest, MAX_DECIDE_MS, type Reply } from '../runtime/wire.ts'
import { type Answer, NO_OPINION } from './adapter.ts'

const START_WITHIN_MS = 3000
/** A daemon that is slow to decide may be waiting on a hook. One that is as slow to say hello has hung. */
const PULSE_MS = 1500
const STILL_NO_ROOM =
  'It has waited as long as this host lets it, so it did not run. Do something else, then try it again.'

/** Begins the id of a conversation that `gaffer doctor` makes up. */
export const PROBE_PREFIX = 'gaffer-doctor-'

type Body = Omit<EventsRequest, 'conversation'>

/** One hook run's line to the daemon. It starts one if need be, and does without when that fails. */
export class Line {
  readonly #locations: Locations
  readonly #conversation: Conversation
  readonly #deadline: number
  readonly #options: CallOptions
  /** Calls that the daemon has not refused, and so takes to be going ahead. */
  readonly #open = new Set<AgentEvent<'PreToolUse'>>()
  #failure?: string

  constructor(locations: Locations, conversation: Conversation, deadline: number, options: CallOptions) {
    this.#locations = locations
    this.#conversation = conversation
    this.#deadline = deadline
    this.#options = options
  }

  async decide(event: AgentEvent, repeated?: boolean): Promise<Answer> {
    if (event.name === 'PreToolUse') return this.#decideCall(event, repeated)
    const reply = await this.#send({ decide: { event, ifAwaited: true } })
    const answer = reply?.verdict ? reply : NO_OPINION
    if (event.name !== 'SessionStart') return answer
    return { ...answer, warning: await this.#degradation() }
  }

  /** A hook has no memory, so the person is told at the start of a conversation or not at all. */
  async #degradation(): Promise<string | undefined> {
    if (this.#failure) {
      const advice = '`gaffer doctor` says what to do.'
      return lineOf(GAFFER, `The daemon can't be reached, so only the guard is at work. ${this.#failure} ${advice}`)
    }
    const { readSavedSnapshot } = await import('./snapshot-file.ts')
    const problem = readSavedSnapshot(this.#locations, this.#conversation.root)?.problems[0]
    return problem && lineOf(GAFFER, `Nothing is allowed until this is put right. ${problem}`)
  }

  /** Tells the daemon that none of the calls will run, so that it lets go of what it keeps for them. */
  async withdraw(): Promise<void> {
    const reports = [...this.#open].map((event, seq) => {
      return { seq, at: Date.now(), event: { ...event, name: 'PermissionDenied' as const } }
    })
    if (reports.length > 0) await this.#send({ reports })
  }

  async #decideCall(event: AgentEvent<'PreToolUse'>, repeated?: boolean): Promise<Answer> {
    if (this.#conversation.id.startsWith(PROBE_PREFIX)) {
      // The daemon sees the conversation, which proves the way. No hook or journal is told of a call that nobody made.
      await this.#send({})
      return this.#decideAlone(event)
    }
    let held: Reply | undefined
    let reply = await this.#send({ decide: { event, repeated } })
    while (reply?.verdict === 'hold') {
      held = reply
      reply = Date.now() < this.#deadline ? await this.#askAgain(event) : undefined
    }
    if (reply?.verdict !== 'deny') this.#open.add(event)
    if (reply) return reply
    if (held && !this.#failure) return { verdict: 'deny', line: `${held.line} ${STILL_NO_ROOM}` }
    return this.#decideAlone(event)
  }

  async #decideAlone(event: AgentEvent<'PreToolUse'>): Promise<Answer> {
    const { decideAlone } = await import('./alone.ts')
    return decideAlone(this.#locations, this.#conversation, event)
  }

  /** `undefined` when there is no answer to be had. */
  async #send(body: Body): Promise<Reply | undefined> {
    if (this.#failure) return undefined
    const mayStart = body.decide?.event.name !== 'SessionEnd'
    let pulse: NodeJS.Timeout | undefined
    const hung = new Promise<never>((_, reject) => {
      const hello = (): Promise<unknown> => askDaemon(this.#locations, 'hello', {}, { timeoutMs: PULSE_MS })
      pulse = setTimeout(() => hello().catch(reject), PULSE_MS)
    })
    try {
      return await Promise.race([this.#call(body, MAX_DECIDE_MS, mayStart ? START_WITHIN_MS : undefined), hung])
    } catch (error) {
      this.#failure = messageOf(error)
      return undefined
    } finally {
      clearTimeout(pulse)
    }
  }

  /**
   * A full room means a busy machine, where a daemon is slow to answer and to start. To give up on it as soon as
   * `#send` does would start every waiting command at once.
   */
  async #askAgain(event: AgentEvent<'PreToolUse'>): Promise<Reply | undefined> {
    const patienceMs = Math.min(this.#deadline - Date.now(), MAX_DECIDE_MS)
    try {
      return await this.#call({ decide: { event } }, patienceMs, patienceMs)
    } catch (error) {
      const hasRunOut = patienceMs < MAX_DECIDE_MS || this.#options.signal?.aborted
      if (!hasRunOut) this.#failure = messageOf(error)
      return undefined
    }
  }

  /** With `startWithinMs`, a daemon that is absent or leaves is replaced, and the next one is asked. */
  async #call(body: Body, timeoutMs: number, startWithinMs?: number): Promise<Reply> {
    const request = { conversation: this.#conversation, ...body }
    const began = Date.now()
    const ask = (withinMs: number): Promise<Reply> =>
      callDaemon<Reply>(this.#locations, 'events', request, { ...this.#options, timeoutMs: withinMs })
    try {
      return await ask(timeoutMs)
    } catch (error) {
      if (!(error instanceof DaemonAbsent) || startWithinMs === undefined) throw error
      const { ensureDaemon } = await import('../daemon/control.ts')
      await ensureDaemon(this.#locations, startWithinMs)
      return ask(Math.max(PULSE_MS, began + timeoutMs - Date.now()))
    }
  }
}
