import { HOST_EVENTS, type HostEvent } from './events.ts'

/** Gaffer's own events. Each is raised by an event of the host, by the router or by a worker. */
export const HookEvent = {
  PreToolUse: 'PreToolUse',
  PostToolUse: 'PostToolUse',
  PreEdit: 'PreEdit',
  PostEdit: 'PostEdit',
  PreRead: 'PreRead',
  PostRead: 'PostRead',
  PreCommand: 'PreCommand',
  PostCommand: 'PostCommand',
  PreTask: 'PreTask',
  PostTask: 'PostTask',
  TaskProgress: 'TaskProgress',
  SessionStart: 'SessionStart',
  SessionEnd: 'SessionEnd',
  SessionRestore: 'SessionRestore',
  AgentSpawn: 'AgentSpawn',
  AgentTerminate: 'AgentTerminate',
  PreRoute: 'PreRoute',
  PostRoute: 'PostRoute',
  PatternLearned: 'PatternLearned',
  PatternConsolidated: 'PatternConsolidated',
} as const
export type HookEvent = keyof typeof HookEvent

/** A handler takes one of Gaffer's events, or any event of the host. */
export type EventName = HookEvent | HostEvent

export const EVENT_NAMES = [...new Set([...Object.values(HookEvent), ...HOST_EVENTS])]
