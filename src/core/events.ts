import type { HookEvent as ClaudeCodeEvent } from '@anthropic-ai/claude-agent-sdk'

/**
 * What an adapter does with an event unless a user's hook listens for it: `decide` is awaited,
 * `observe` is sent and never awaited, `ignore` is not sent.
 */
export type Role = 'decide' | 'observe' | 'ignore'

/** There is no default, so an event that Claude Code adds stops the build until it has a row. */
export const ROLES = {
  PreToolUse: 'decide',
  Stop: 'decide',
  SessionStart: 'decide',
  UserPromptSubmit: 'observe',
  PostToolUse: 'observe',
  PostToolUseFailure: 'observe',
  PermissionDenied: 'observe',
  Interrupt: 'observe',
  SessionEnd: 'observe',
  PostToolBatch: 'ignore',
  Notification: 'ignore',
  UserPromptExpansion: 'ignore',
  StopFailure: 'ignore',
  SubagentStart: 'ignore',
  SubagentStop: 'ignore',
  PreCompact: 'ignore',
  PostCompact: 'ignore',
  PreModelSwitch: 'ignore',
  PostModelSwitch: 'ignore',
  PermissionRequest: 'ignore',
  Setup: 'ignore',
  TeammateIdle: 'ignore',
  TaskCreated: 'ignore',
  TaskCompleted: 'ignore',
  Elicitation: 'ignore',
  ElicitationResult: 'ignore',
  ConfigChange: 'ignore',
  WorktreeCreate: 'ignore',
  WorktreeRemove: 'ignore',
  InstructionsLoaded: 'ignore',
  CwdChanged: 'ignore',
  FileChanged: 'ignore',
  DirectoryAdded: 'ignore',
  MessageDisplay: 'ignore',
  PreSkillShellCommand: 'ignore',
} as const satisfies Record<ClaudeCodeEvent, Role>

export type HostEvent = keyof typeof ROLES

export const HOST_EVENTS = Object.keys(ROLES) as HostEvent[]

export const HOSTS = ['claude', 'codex', 'antigravity'] as const
export type Host = (typeof HOSTS)[number]

export const MODES = ['default', 'acceptEdits', 'auto', 'bypassPermissions', 'plan', 'dontAsk'] as const
export type Mode = (typeof MODES)[number]

/** A mode that we don't know is no mode, and then nothing is allowed. */
export function toMode(name: unknown): Mode | undefined {
  return MODES.find((mode) => mode === name)
}

/** One conversation of one host: a window. */
export interface Conversation {
  id: string
  host: Host
  /** The project's folder. */
  root: string
  /** Whether the host can put a question to a person. */
  canAsk: boolean
  /** The host's process, from which the conversation's commands descend. */
  pid?: number
}

/** Every host's tools take Claude Code's names and arguments: `Bash` with `command`, `Edit` with `file_path`. */
export interface ToolCall {
  id: string
  name: string
  input: Record<string, unknown>
}

export interface ToolResult {
  /** False for a failure. Codex reports no status, and a pipe hides it: true proves little. */
  ok: boolean
  /** What the tool printed, with its middle cut when it is long. */
  output: string
  interrupted?: boolean
  /** The command goes on after the call has returned. */
  background?: boolean
}

/** One of the user's permission rules in the host, as the host spells it: `Bash(git push:*)`. */
export interface HostRule {
  behavior: 'ask' | 'deny'
  rule: string
}

/** The first line of every wake. A host need not say who began a turn, so this is how a wake's prompt is known. */
export const WAKE_HEADING = "Gaffer's crew woke this window; your user did not type this."

interface EventDetails {
  /** `ticketUsedAt` is set when the adapter has started the call already, on the waiting room's ticket. */
  PreToolUse: { tool: ToolCall; hostRules?: HostRule[]; directories?: string[]; ticketUsedAt?: number }
  PostToolUse: { tool: ToolCall; result: ToolResult }
  PostToolUseFailure: { tool: ToolCall; result: ToolResult }
  /** The call never ran: the user, a rule, a hook or Gaffer refused it. */
  PermissionDenied: { tool: ToolCall }
  /** `typed` is false for a turn that a wake, a schedule or a finished task began. */
  UserPromptSubmit: { prompt: string; typed: boolean }
  /** `continued` is true when a hook has already held this turn, and `blocks` is how often the adapter saw Gaffer do so. */
  Stop: { message: string; backgroundTasks: number; continued?: boolean; blocks?: number }
  SessionStart: { source: string }
  SessionEnd: { reason: string }
}

interface EventBase<E> {
  name: E
  cwd: string
  mode?: Mode
  /** Set inside a subagent. */
  agentId?: string
  /** The host's own input, for an event that has no fields of its own here. */
  payload?: Record<string, unknown>
}

/** What an adapter makes of its host's input. */
export type AgentEvent<E extends HostEvent = HostEvent> = {
  [Name in E]: EventBase<Name> & (Name extends keyof EventDetails ? EventDetails[Name] : unknown)
}[E]
