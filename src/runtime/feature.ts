import type * as z from 'zod/mini'
import type { LiveSettings } from '../config/settings.ts'
import type { Conversation } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import type { HookExecutor } from '../hooks/executor.ts'
import type { HookRegistry } from '../hooks/registry.ts'
import type { Notice } from './wire.ts'

/** What the daemon remembers of a conversation. It is the same object until the conversation ends. */
export interface LiveConversation extends Conversation {
  /** The prompt that began the current turn. */
  prompt: string
  usd: number
  lastSeen: number
  /** Whether an adapter is waiting for notices, so that one sent now arrives now. */
  readonly listening: boolean
  /** Resolves once the handlers have seen all that has been reported so far. */
  readonly observing: Promise<unknown>
}

export interface Conversations {
  get(id: string): LiveConversation | undefined
  all(): LiveConversation[]
  /** Fires when a conversation is first heard of, which after a restart of the daemon is in its middle. */
  onOpen(watcher: (conversation: LiveConversation) => void): void
  /** Fires once: at SessionEnd, when the host's process has died, or after a long silence. */
  onClose(watcher: (conversation: LiveConversation) => void): void
  /** Fires when an adapter begins to wait for notices, having not been `listening`. */
  onListen(watcher: (conversation: LiveConversation) => void): void
  notify(id: string, notice: Notice): void
}

/** What a feature is handed. Whatever else it needs, such as a `Judge`, comes as a second argument. */
export interface Runtime {
  locations: Locations
  settings: LiveSettings
  registry: HookRegistry
  executor: HookExecutor
  conversations: Conversations
  /** Writes to the daemon's log, with secrets masked. */
  log(message: string): void
}

/** A request that the daemon serves at `POST /NAME`. `signal` aborts when the caller goes away. */
export type Call = (body: unknown, signal: AbortSignal) => unknown

/** A feature registers its handlers as it is made, and returns the rest of itself. */
export interface Feature {
  /** Its key in `gaffer status --json`. */
  name: string
  calls?: Record<string, Call>
  status?(): FeatureStatus | Promise<FeatureStatus>
  /** Readies the feature for a project before that project's first event, such as by loading its hooks. */
  prepare?(root: string): Promise<void> | void
  /** For a feature with a part in the adapters, which the snapshot then tells whether to run. */
  isOn?(): boolean
  /** While this is true the daemon is not idle. */
  busy?(): boolean
  close?(): Promise<void> | void
}

export interface FeatureStatus {
  /** A line for a person. */
  summary: string
  /** What is broken, for `gaffer doctor`. */
  problems?: { problem: string; fix: string }[]
  [detail: string]: unknown
}

/** A mistake of the caller's, whose message goes back to the caller. */
export class BadRequest extends Error {}

/** A call whose body is checked once, here. */
export function defineCall<S extends z.ZodMiniType>(
  schema: S,
  serve: (body: z.infer<S>, signal: AbortSignal) => unknown,
): Call {
  return (body, signal) => {
    const parsed = schema.safeParse(body)
    if (parsed.success) return serve(parsed.data, signal)
    const [issue] = parsed.error.issues
    throw new BadRequest(`${issue?.path.join('.') || 'The request'}: ${issue?.message}`)
  }
}
