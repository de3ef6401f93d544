import type { AgentEvent } from '../core/events.ts'
import { wantsCall } from '../core/subscription.ts'
import type { Opinion } from '../hooks/executor.ts'
import { newDecisionId } from '../runtime/answers.ts'
import type { Runtime } from '../runtime/feature.ts'
import {
  type EventsRequest,
  type Reply,
  type Snapshot,
  WATCH_MS,
  type WatchReply,
  type WatchRequest,
} from '../runtime/wire.ts'
import type { Journal } from '../store/journal.ts'
import { CallDecider } from './call-decider.ts'
import { Observer } from './observer.ts'
import { record } from './recorder.ts'
import { replyOf, standAside, winnerOf } from './replies.ts'
import type { Snapshots } from './snapshots.ts'
import type { Unwatched } from './unwatched.ts'
import type { Window } from './window.ts'
import type { Windows } from './windows.ts'

export interface PipelineParts {
  runtime: Runtime
  windows: Windows
  snapshots: Snapshots
  journal: Journal
  unwatched: Unwatched
}

const MAX_STOP_BLOCKS = 3
/** A host that has closed its connection is given this long to finish dying. */
const DEATH_CHECK_MS = 100

/** The one way of every event: through the registry's handlers, and into the journal. */
export class Pipeline {
  readonly #parts: PipelineParts
  readonly #observer: Observer
  readonly #calls: CallDecider

  constructor(parts: PipelineParts) {
    const { runtime, windows, journal, unwatched } = parts
    this.#parts = parts
    this.#observer = new Observer(runtime.executor, windows, journal)
    this.#calls = new CallDecider(runtime, journal, this.#observer, unwatched)
  }

  async events(request: EventsRequest, signal: AbortSignal): Promise<Reply | undefined> {
    const { conversation, sender, reports = [], decide } = request
    const snapshot = await this.#parts.snapshots.for(conversation.root)
    const window = this.#parts.windows.touch(conversation)
    window.usd = Math.max(window.usd, request.session_usd ?? 0)
    for (const { event, decided, settles, at } of window.takeNew(sender, reports)) {
      if (decided && event.name === 'PreToolUse') this.#calls.adopt(window, event, at, decided)
      else this.#observer.observe(window, event, settles)
    }
    if (!decide) return undefined

    const { event, judged, ifAwaited, repeated } = decide
    if (ifAwaited && !isAwaited(snapshot, window, event)) return void this.#observer.observe(window, event)

    await window.observing
    if (event.name !== 'PreToolUse') return this.#decide(window, event, signal)
    const earlier = repeated ? window.replyTo(event) : undefined
    if (earlier) return earlier
    const current = judged?.stamp === snapshot.stamp ? judged.judgement : undefined
    return this.#calls.decide({ window, event, snapshot, judged: current, signal })
  }

  /** Answers at once when the adapter's snapshot is out of date, and otherwise when there is news. */
  async watch({ conversation, stamp }: WatchRequest, signal: AbortSignal): Promise<WatchReply> {
    const { windows, snapshots } = this.#parts
    // A request that follows the conversation's end must not open it again.
    if (stamp !== undefined && !windows.get(conversation.id)) return { notices: [], stopped: true }
    const window = windows.touch(conversation)
    if ((await snapshots.for(window.root)).stamp === stamp) await windows.listen(window, WATCH_MS, signal)
    if (signal.aborted) {
      setTimeout(() => windows.sweep(), DEATH_CHECK_MS)
      return { notices: [] }
    }
    const snapshot = await snapshots.for(window.root)
    return { snapshot: snapshot.stamp === stamp ? undefined : snapshot, notices: window.takeNotices() }
  }

  async #decide(window: Window, event: AgentEvent, signal: AbortSignal): Promise<Reply> {
    const { runtime, journal, windows } = this.#parts
    const started = performance.now()
    // The count is looked at first, so that no handler believes that it has held a turn which went on.
    const isSpent = event.name === 'Stop' && stopBlocksOf(window, event) >= MAX_STOP_BLOCKS
    const raised = this.#observer.absorb(window, event)
    const execution = await runtime.executor.run(isSpent ? { PostTask: raised.PostTask } : raised, { signal })
    const opinion = isSpent ? SPENT : winnerOf(execution)
    if (event.name === 'Stop' && (opinion.verdict === 'ask' || opinion.verdict === 'deny')) {
      window.stopBlocks = stopBlocksOf(window, event) + 1
    }

    const id = newDecisionId()
    const decision = replyOf(window, opinion, execution, id, performance.now() - started)
    const { opinions } = execution
    record(journal, window, event, { id, at: Date.now(), decision, source: opinion.source, place: 'daemon', opinions })
    if (event.name === 'SessionEnd') windows.close(window)
    // Context at Stop continues the turn in some hosts, which would get round the count.
    return event.name === 'Stop' && opinion.verdict === 'pass' ? { ...decision, context: undefined } : decision
  }
}

function isAwaited({ subscriptions }: Snapshot, window: Window, event: AgentEvent): boolean {
  const tool = 'tool' in event ? event.tool : undefined
  const traits = tool && window.calls.get(tool.id)?.judgement.traits
  return subscriptions.some((each) => each.event === event.name && each.awaited && wantsCall(each, tool?.name, traits))
}

const SPENT: Opinion = standAside(`The turn has been held ${MAX_STOP_BLOCKS} times, so it ends.`)

/**
 * A daemon that started in the middle of a turn can't know the count, so it holds no turn that was held before. Nor
 * can one that overlaps with its successor, which is what the adapter's own count is for.
 */
function stopBlocksOf(window: Window, { continued, blocks = 0 }: AgentEvent<'Stop'>): number {
  return Math.max(blocks, window.stopBlocks ?? (continued ? MAX_STOP_BLOCKS : 0))
}
