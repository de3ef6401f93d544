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
export type { Alert, Threshold } from '../workers/alerts.ts'
export {
  createAuditWorker,
  createCacheWorker,
  createConsolidateWorker,
  createDddWorker,
  createFileWorker,
  createHealthWorker,
  createMapWorker,
  createProgressWorker,
  createReflexionWorker,
  createSecurityWorker,
  WORKER_CONFIGS,
} from '../workers/catalogue.ts'
export type { Reports } from '../workers/jobs/dispatch.ts'
export { WorkerManager } from '../workers/manager.ts'
export type { WorkerStatus } from '../workers/status.ts'
export type { Finding, Worker, WorkerContext, WorkerOptions, WorkerResult } from '../workers/worker.ts'
export { HookExecutor } from './executor.ts'
