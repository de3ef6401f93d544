import type { AgentEvent, Conversation } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { type CallOptions, callDaemon, DaemonAbsent } from '../daemon/client.ts'
import { GAFFER, lineOf } from '../runtime/answers.ts'
import { type EventsRequest, MAX_DECIDE_MS, type Reply } from '../runtime/wire.ts'
import { type Answer, NO_OPINION } from './adapter.ts'

const START_WITHIN_MS = 3000
/** A daemon that is slow to decide may be waiting on a hook. One that is as slow to say hello has hung. */
const PULSE_MS = 1500
const STILL_NO_ROOM =
  'It has waited as long as this host lets it, so it did not run. Do something else, then try it again.'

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
    if (this.#failure)
      return lineOf(GAFFER, `The daemon can't be reached, so only the guard is at work. ${this.#failure}`)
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
    let held: Reply | undefined
    let reply = await this.#send({ decide: { event, repeated } })
    while (reply?.verdict === 'hold') {
      held = reply
      reply = await this.#send({ decide: { event } }, this.#deadline - Date.now())
    }
    if (reply?.verdict !== 'deny') this.#open.add(event)
    if (reply) return reply
    if (held && !this.#failure) return { verdict: 'deny', line: `${held.line} ${STILL_NO_ROOM}` }
    const { decideAlone } = await import('./alone.ts')
    return decideAlone(this.#locations, this.#conversation, event)
  }

  /** `undefined` when there is no answer within `patienceMs`, or none to be had. */
  async #send(body: Omit<EventsRequest, 'conversation'>, patienceMs = Infinity): Promise<Reply | undefined> {
    if (this.#failure || patienceMs <= 0) return undefined
    const timeoutMs = Math.min(patienceMs, MAX_DECIDE_MS)
    const request = { conversation: this.#conversation, ...body }
    try {
      return await this.#call(request, timeoutMs).catch(async (error: unknown) => {
        if (!(error instanceof DaemonAbsent) || body.decide?.event.name === 'SessionEnd') throw error
        const { ensureDaemon } = await import('../daemon/control.ts')
        await ensureDaemon(this.#locations, START_WITHIN_MS)
        return this.#call(request, timeoutMs)
      })
    } catch (error) {
      const hasRunOut = timeoutMs === patienceMs || this.#options.signal?.aborted
      if (!hasRunOut) this.#failure = messageOf(error)
      return undefined
    }
  }

  async #call(request: EventsRequest, timeoutMs: number): Promise<Reply> {
    let pulse: NodeJS.Timeout | undefined
    const hung = new Promise<never>((_, reject) => {
      pulse = setTimeout(
        () => callDaemon(this.#locations, 'hello', {}, { timeoutMs: PULSE_MS }).catch(reject),
        PULSE_MS,
      )
    })
    try {
      const options = { ...this.#options, timeoutMs }
      return await Promise.race([callDaemon<Reply>(this.#locations, 'events', request, options), hung])
    } finally {
      clearTimeout(pulse)
    }
  }
}
