export type { Conversation, HostEvent, Mode, ToolCall, ToolResult } from '../core/events.ts'
export type { Answers, Choice, Question, Ruling } from '../core/judge.ts'
export type { ModelChoice, Tier } from '../core/tier.ts'
export type { Verdict } from '../core/verdict.ts'
export {
  type CommandInfo,
  type EventInput,
  type EventName,
  type FileInfo,
  type HookContext,
  HookEvent,
  type HookHandler,
  HookPriority,
  type HookResult,
  type Pattern,
  type TaskInfo,
} from '../hooks/events.ts'
export { type HookOptions, HookRegistry, type HookStatistics, type Registration } from '../hooks/registry.ts'
export type { Execution, Opinion } from '../hooks/tally.ts'
export type { Gaffer, HandlerOptions } from '../live/api.ts'
export type { Effect, Part } from '../shell/effects.ts'
export { HookExecutor } from './executor.ts'
