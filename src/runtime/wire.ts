import type { SourceFile } from '../config/settings.ts'
import type { AgentEvent, Conversation } from '../core/events.ts'
import type { Subscription } from '../core/subscription.ts'
import type { Decision } from '../core/verdict.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { Rule } from '../guard/rule.ts'

/** All that an adapter needs to decide alone in one project. The daemon compiles it to a file. */
export interface Snapshot {
  format: typeof SNAPSHOT_FORMAT
  /** Changes whenever the rest does. */
  stamp: string
  rules: Rule[]
  subscriptions: Subscription[]
  /** While there is one, nothing is allowed. */
  problems: string[]
  sources: SourceFile[]
  /** The features whose part in the adapter is to run. */
  features: string[]
}

export const SNAPSHOT_FORMAT = 1

/** Something that happened without the host waiting for the daemon. */
export interface Report {
  /** Rises within one sender, so that a report sent twice counts once. */
  seq: number
  at: number
  event: AgentEvent
  /** For an event that the adapter decided itself. */
  decided?: { id: string; decision: Decision; judgement: Judgement }
  /** For a call's end: the id of the decision on it, which may have been made before this daemon started. */
  settles?: string
}

/** The body of `POST /events`. Reports are taken first, so a decision sees all that came before it. */
export interface EventsRequest {
  conversation: Conversation
  sender?: string
  /** The spend that the adapter was last told of, from which a daemon that is new to the conversation counts on. */
  session_usd?: number
  reports?: Report[]
  decide?: {
    event: AgentEvent
    /** The adapter's own judgement, used if the snapshot it was made from is current. */
    judged?: { judgement: Judgement; stamp: string }
    /** For an adapter that holds no snapshot: unless a handler must be waited for, the event is only observed. */
    ifAwaited?: boolean
    /** The host asks again, under another id, about a command that is under way. Its earlier answer stands. */
    repeated?: boolean
  }
}

/** After `hold` the adapter sends the same request again, at once: the daemon does the waiting. */
export interface Reply extends Decision {
  /** The journal's id for the decision. */
  id?: string
  /** Text for the model. */
  context?: string[]
  /** The tool's arguments, rewritten. */
  input?: Record<string, unknown>
}

/** What the daemon tells a window unasked. */
export type Notice =
  /** A line in the transcript, for the person. */
  | { kind: 'log'; text: string }
  /** One part of the status line; no text removes it. */
  | { kind: 'status'; key: string; text?: string }
  /** Starts a turn in an idle window. */
  | { kind: 'wake'; text: string }
  /** Gives the window the waiting room's ticket, or calls it in. */
  | { kind: 'ticket'; isValid: boolean }

/** The body of `POST /watch`, which is answered when there is news or after `WATCH_MS`. */
export interface WatchRequest {
  conversation: Conversation
  /** Of the snapshot that the adapter holds. */
  stamp?: string
}

export interface WatchReply {
  snapshot?: Snapshot
  notices: Notice[]
  /** The user stopped the daemon, or the conversation is over. The adapter rests until its next event. */
  stopped?: true
}

/** Of one conversation, the calls that have been judged and whose end is still looked out for. */
export const MAX_OPEN_CALLS = 64

export const WATCH_MS = 240_000

/** No adapter waits longer for one answer, whatever the handlers' own timeouts add up to. */
export const MAX_DECIDE_MS = 15_000

/** Each request names the sender's build, and a daemon that is older gives way. */
export const BUILD_HEADER = 'x-gaffer-build'
export const GIVING_WAY = 409

export const MAX_REQUEST_BYTES = 4 * 1024 * 1024
