import type { AgentEvent, Conversation, HostEvent, ToolCall, ToolResult } from '../core/events.ts'
import type { EventName } from '../core/hook-events.ts'
import type { ModelChoice } from '../core/tier.ts'
import type { Verdict } from '../core/verdict.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { Effect, Part } from '../shell/effects.ts'

export { type EventName, HookEvent } from '../core/hook-events.ts'

/** Higher runs earlier. `Background` runs last and is not waited for. */
export const HookPriority = { Critical: 1000, High: 100, Normal: 50, Low: 10, Background: 1 } as const

export interface FileInfo {
  path: string
  operation: 'create' | 'modify' | 'delete' | 'read'
}

export interface CommandInfo {
  text: string
  parts: Part[]
  effects: Effect[]
}

/** A task is one turn: a prompt, and the work that answers it. */
export interface TaskInfo {
  prompt: string
}

export interface Pattern {
  kind: string
  summary: string
  data?: Record<string, unknown>
}

interface BeforeCall {
  tool: ToolCall
  /** The guard's view of the call. Absent outside the daemon. */
  judgement?: Judgement
}

interface AfterCall extends BeforeCall {
  result: ToolResult
}

interface OwnDetails {
  PreToolUse: BeforeCall & Pick<AgentEvent<'PreToolUse'>, 'ticketUsedAt'>
  PostToolUse: AfterCall
  PostToolUseFailure: AfterCall
  PermissionDenied: BeforeCall
  PreEdit: BeforeCall & { file: FileInfo }
  PostEdit: AfterCall & { file: FileInfo }
  PreRead: BeforeCall & { file: FileInfo }
  PostRead: AfterCall & { file: FileInfo }
  PreCommand: BeforeCall & { command: CommandInfo }
  PostCommand: AfterCall & { command: CommandInfo }
  PreTask: { task: TaskInfo }
  PostTask: { task: TaskInfo; message: string }
  TaskProgress: AfterCall & { task: TaskInfo }
  SessionRestore: { source: string }
  AgentSpawn: { agent: { id: string; type: string } }
  AgentTerminate: { agent: { id: string; type: string } }
  PreRoute: { task: TaskInfo }
  PostRoute: { task: TaskInfo; choice: ModelChoice }
  PatternLearned: { pattern: Pattern }
  PatternConsolidated: { patterns: Pattern[] }
}

/** What whoever raises an event says about it. */
export type EventInput<E extends EventName> = {
  /** Absent for an event that a worker raised, and outside the daemon. */
  conversation?: Conversation
  /** The project's folder. */
  root?: string
} & Partial<Pick<AgentEvent, 'cwd' | 'mode' | 'agentId' | 'payload'>> &
  (E extends keyof OwnDetails ? OwnDetails[E] : E extends HostEvent ? Omit<AgentEvent<E>, 'name' | 'cwd'> : never)

export type HookContext<E extends EventName = EventName> = EventInput<E> & {
  event: E
  /** The strictest verdict of the handlers that ran before. */
  verdict: Verdict
  /** Aborts when the host has stopped waiting. */
  signal?: AbortSignal
}

export interface HookResult {
  /** False refuses, as `verdict: 'deny'` does. */
  success?: boolean
  verdict?: Verdict
  reason?: string
  /** Text for the model to read. */
  context?: string
  /** The tool's arguments, rewritten. The guard and the other handlers then judge the call afresh. */
  input?: Record<string, unknown>
  /** The handler's own. Gaffer does not read it. */
  data?: unknown
}

export type HookHandler<E extends EventName = EventName> = (
  context: HookContext<E>,
  // biome-ignore lint/suspicious/noConfusingVoidType: a handler with nothing to say needs no return statement
) => HookResult | undefined | void | Promise<HookResult | undefined | void>
