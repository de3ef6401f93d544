import { remember } from '../core/bounded.ts'
import type { AgentEvent, Conversation, Host } from '../core/events.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { Execution } from '../hooks/executor.ts'
import { plainConversation, type Surroundings } from '../hooks/raise.ts'
import type { LiveConversation } from '../runtime/feature.ts'
import { MAX_OPEN_CALLS, type Notice, type Reply, type Report } from '../runtime/wire.ts'

/** A judged tool call whose end is not known yet. */
export interface OpenCall {
  /** The decision's id in the journal. */
  id: string
  judgement: Judgement
  /** While it waits for room: what was said of it, since when it waits, and how long it took to judge. */
  held?: { execution: Execution; since: number; ms: number }
  /** The daemon's answer about a command, with the command as it will run. */
  answered?: { command: unknown; cwd: string; reply: Reply }
}

const MAX_NOTICES = 50
const MAX_SENDERS = 16

/** All that the daemon keeps for one conversation. */
export class Window implements LiveConversation {
  readonly id: string
  readonly host: Host
  root: string
  canAsk: boolean
  pid?: number
  prompt = ''
  usd = 0
  lastSeen = Date.now()
  /** Unknown until a prompt has been seen, as after a restart of the daemon. */
  stopBlocks?: number
  readonly calls = new Map<string, OpenCall>()
  readonly created = new Set<string>()
  /** Observed events are handled in order, and a decision comes after those that came before it. */
  observing: Promise<unknown> = Promise.resolve()
  readonly #lastReports = new Map<string, number>()
  #notices: Notice[] = []
  #listener?: () => void
  #listenedAt = 0

  constructor({ id, host, root, canAsk, pid }: Conversation) {
    this.id = id
    this.host = host
    this.root = root
    this.canAsk = canAsk
    this.pid = pid
  }

  /** What handlers are told of the conversation along with an event. */
  surroundings(judgement?: Judgement): Surroundings {
    return { conversation: plainConversation(this), prompt: this.prompt, judgement }
  }

  openCall(toolCallId: string, call: OpenCall): void {
    remember(this.calls, toolCallId, call, MAX_OPEN_CALLS)
  }

  /** What was answered about this very command, if it is still under way. */
  replyTo({ tool, cwd }: AgentEvent<'PreToolUse'>): Reply | undefined {
    const answers = [...this.calls.values()].flatMap(({ answered }) => answered ?? [])
    const earlier = answers.findLast((answer) => answer.command === tool.input.command && answer.cwd === cwd)
    return earlier && { ...earlier.reply, context: undefined, input: undefined }
  }

  /** True also in the instant between an answer and the adapter's next request. */
  get listening(): boolean {
    return this.#listener !== undefined || Date.now() - this.#listenedAt < 1000
  }

  /** Leaves out the reports that this sender has delivered before. */
  takeNew(sender: string | undefined, reports: Report[]): Report[] {
    const last = reports.at(-1)
    if (sender === undefined || !last) return reports
    const seen = this.#lastReports.get(sender) ?? -1
    remember(this.#lastReports, sender, Math.max(seen, last.seq), MAX_SENDERS)
    return reports.filter(({ seq }) => seq > seen)
  }

  notify(notice: Notice): void {
    const outdates = (old: Notice): boolean =>
      old.kind === 'status' && notice.kind === 'status' && old.key === notice.key
    this.#notices = [...this.#notices.filter((old) => !outdates(old)), notice].slice(-MAX_NOTICES)
    this.stir()
  }

  takeNotices(): Notice[] {
    return this.#notices.splice(0)
  }

  /** Resolves when there is news, after `ms`, on `signal`, or when another listener takes over. */
  listen(ms: number, signal: AbortSignal): Promise<void> {
    this.stir()
    if (this.#notices.length > 0) ms = 0
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer)
        signal.removeEventListener('abort', end)
        this.#listener = undefined
        this.#listenedAt = signal.aborted ? 0 : Date.now()
        resolve()
      }
      const timer = setTimeout(end, ms)
      signal.addEventListener('abort', end)
      this.#listener = end
    })
  }

  /** Ends the current wait, so that the adapter looks again. */
  stir(): void {
    this.#listener?.()
  }
}
