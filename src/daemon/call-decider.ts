import type { AgentEvent, ToolCall } from '../core/events.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { Execution, Opinion } from '../hooks/executor.ts'
import { raise } from '../hooks/raise.ts'
import { GAFFER, GUARD, isUnwatched, newDecisionId, refusalLine, withheld } from '../runtime/answers.ts'
import type { Runtime } from '../runtime/feature.ts'
import { registerGuard } from '../runtime/guard-handler.ts'
import type { Reply, Report, Snapshot } from '../runtime/wire.ts'
import type { Journal } from '../store/journal.ts'
import { judgeEvent } from './judge-event.ts'
import type { Observer } from './observer.ts'
import { record } from './recorder.ts'
import { replyOf, standAside, winnerOf } from './replies.ts'
import type { Unwatched } from './unwatched.ts'
import type { OpenCall, Window } from './window.ts'

type CallEvent = AgentEvent<'PreToolUse'>

export interface CallRequest {
  window: Window
  event: CallEvent
  snapshot: Snapshot
  /** The adapter's own judgement, made from that snapshot. */
  judged?: Judgement
  signal: AbortSignal
}

/** Decides tool calls. */
export class CallDecider {
  readonly #runtime: Runtime
  readonly #journal: Journal
  readonly #observer: Observer
  readonly #unwatched: Unwatched

  constructor(runtime: Runtime, journal: Journal, observer: Observer, unwatched: Unwatched) {
    this.#runtime = runtime
    this.#journal = journal
    this.#observer = observer
    this.#unwatched = unwatched
    registerGuard(runtime.registry)
  }

  async decide(request: CallRequest): Promise<Reply> {
    const started = performance.now()
    const { window } = request
    const call = await this.#open(request)
    const execution = await this.#execute(request, call)
    const event = withInput(request.event, execution.input)
    const opinion = this.#settle({ ...request, event }, call, execution)
    const reply = replyOf(window, opinion, execution, call.id, call.held?.ms ?? performance.now() - started)

    if (reply.verdict === 'hold') {
      call.held = { execution, since: call.held?.since ?? performance.now(), ms: reply.ms }
      return reply
    }
    if (reply.verdict === 'ask' && isUnwatched(window, event)) {
      reply.verdict = 'deny'
      reply.line = refusalLine(reply.line, call.id)
      this.#unwatched.noteRefusal(call.id, window.id, event)
    }
    record(this.#journal, window, event, {
      id: call.id,
      at: Date.now(),
      decision: reply,
      source: opinion.source,
      place: 'daemon',
      judgement: call.judgement,
      opinions: execution.opinions,
      heldMs: call.held && performance.now() - call.held.since,
    })
    call.held = undefined
    if (event.tool.name === 'Bash') call.answered = { command: event.tool.input.command, cwd: event.cwd, reply }
    // Not every host reports a refusal, and features must hear of it to let go of the call.
    if (reply.verdict === 'deny') this.#observer.observe(window, { ...event, name: 'PermissionDenied' })
    return reply
  }

  /** Takes note of a call that the adapter decided by itself. */
  adopt(
    window: Window,
    event: CallEvent,
    at: number,
    { id, decision, judgement }: NonNullable<Report['decided']>,
  ): void {
    window.openCall(event.tool.id, { id, judgement })
    if (event.ticketUsedAt !== undefined) this.#observer.observe(window, event)
    const source = decision.line.startsWith(GUARD) ? GUARD : GAFFER
    record(this.#journal, window, event, { id, at, decision, judgement, source, place: 'mod' })
    if (judgement.verdict === 'ask' && decision.verdict === 'deny') this.#unwatched.noteRefusal(id, window.id, event)
  }

  async #open(request: CallRequest): Promise<OpenCall> {
    const { window, event, judged } = request
    const waiting = window.calls.get(event.tool.id)
    const call = waiting?.held ? waiting : { id: newDecisionId(), judgement: judged ?? (await this.#judge(request)) }
    window.openCall(event.tool.id, call)
    return call
  }

  #execute(request: CallRequest, call: OpenCall): Promise<Execution> {
    const { window, signal } = request
    const resume = call.held?.execution
    const raised = raise(withInput(request.event, resume?.input), window.surroundings(call.judgement))
    return this.#runtime.executor.run(raised, {
      signal,
      resume,
      reraise: async (input) => {
        const event = withInput(request.event, input)
        call.judgement = await this.#judge({ ...request, event })
        return raise(event, window.surroundings(call.judgement))
      },
    })
  }

  /** The opinion that stands once approvals, the mode and the user's own rules are counted. */
  #settle({ window, event, snapshot }: CallRequest, { judgement }: OpenCall, execution: Execution): Opinion {
    const settled = isUnwatched(window, event) ? this.#unwatched.settle(window.id, event, execution) : undefined
    const opinion = settled ?? winnerOf(execution)
    const obstacle = opinion.verdict === 'allow' && withheld(judgement, snapshot.problems)
    return obstacle ? standAside(obstacle) : opinion
  }

  #judge({ window, event, snapshot }: CallRequest): Promise<Judgement> {
    const { locations } = this.#runtime
    return judgeEvent(event, { root: window.root, locations, rules: snapshot.rules, created: window.created })
  }
}

function withInput(event: CallEvent, input: ToolCall['input'] | undefined): CallEvent {
  return input ? { ...event, tool: { ...event.tool, input } } : event
}
