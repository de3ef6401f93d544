import { type AgentEvent, type Conversation, type HostEvent, ROLES, type ToolCall } from '../core/events.ts'
import type { Subscription } from '../core/subscription.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { Part } from '../shell/effects.ts'
import { type CommandInfo, type EventName, type FileInfo, HookPriority } from './events.ts'
import { DEFAULT_TIMEOUT_MS, type Raised } from './executor.ts'
import type { Registration } from './registry.ts'

export const EDIT_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit']
const AFTER_CALL: HostEvent[] = ['PostToolUse', 'PostToolUseFailure']

/** The host events behind each of Gaffer's own. The router's and the workers' events have none. */
export const ORIGINS: Partial<Record<EventName, { events: HostEvent[]; tools?: string[] }>> = {
  PreEdit: { events: ['PreToolUse'], tools: EDIT_TOOLS },
  PostEdit: { events: ['PostToolUse'], tools: EDIT_TOOLS },
  PreRead: { events: ['PreToolUse'], tools: ['Read'] },
  PostRead: { events: ['PostToolUse'], tools: ['Read'] },
  PreCommand: { events: ['PreToolUse'], tools: ['Bash'] },
  PostCommand: { events: AFTER_CALL, tools: ['Bash'] },
  PreTask: { events: ['UserPromptSubmit'] },
  PostTask: { events: ['Stop'] },
  TaskProgress: { events: AFTER_CALL },
  SessionRestore: { events: ['SessionStart'] },
  AgentSpawn: { events: ['SubagentStart'] },
  AgentTerminate: { events: ['SubagentStop'] },
}

/** Which host events must reach the daemon for this handler to run. */
export function subscriptionsOf(registration: Registration): Subscription[] {
  const { event, tools, traits, builtin, takesTicket, priority, timeoutMs = DEFAULT_TIMEOUT_MS } = registration
  const origin = ORIGINS[event] ?? { events: event in ROLES ? [event as HostEvent] : [] }
  return origin.events.map((hostEvent) => {
    const awaited = priority > HookPriority.Background && (!builtin || ROLES[hostEvent] === 'decide')
    const guards = awaited && builtin !== 'advises'
    return { event: hostEvent, tools: tools ?? origin.tools, traits, awaited, guards, takesTicket, timeoutMs }
  })
}

export interface Subject {
  file?: FileInfo
  command?: CommandInfo
}

export interface Surroundings {
  conversation?: Conversation
  /** The project's folder, where there is no conversation to say. */
  root?: string
  /** The prompt that began the turn. */
  prompt: string
  judgement?: Judgement
  /** What a call is about, where there is no judgement to say. */
  subject?: Subject
}

/** What handlers may see of a conversation. The daemon's own record of one holds much more. */
export function plainConversation({ id, host, root, canAsk, pid }: Conversation): Conversation {
  return { id, host, root, canAsk, pid }
}

/** A host event, and each of Gaffer's events that it stands for. */
export function raise(event: AgentEvent, surroundings: Surroundings): Raised {
  const { conversation, root = conversation?.root, prompt, judgement, subject } = surroundings
  // On every event's way a spread comes last: V8 takes 25 times as long to add fields after one.
  const base = { conversation, root, judgement, ...event }
  const task = { prompt }
  switch (base.name) {
    case 'PreToolUse': {
      const { file, command } = subject ?? subjectOf(base.tool, judgement)
      if (!file) return { PreToolUse: base, PreCommand: command && { command, ...base } }
      return { PreToolUse: base, [file.operation === 'read' ? 'PreRead' : 'PreEdit']: { file, ...base } }
    }
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const { file, command } = subject ?? subjectOf(base.tool, judgement)
      return {
        [base.name]: base,
        TaskProgress: { task, ...base },
        PostCommand: command && { command, ...base },
        [file?.operation === 'read' ? 'PostRead' : 'PostEdit']: base.result.ok ? file && { file, ...base } : undefined,
      }
    }
    case 'UserPromptSubmit':
      return { UserPromptSubmit: base, PreTask: { task, ...base } }
    case 'Stop':
      return { Stop: base, PostTask: { task, ...base } }
    case 'SessionStart':
      return { SessionStart: base, SessionRestore: base.source === 'resume' ? base : undefined }
    case 'SubagentStart':
    case 'SubagentStop': {
      const agent = { id: base.agentId ?? '', type: String(base.payload?.agent_type ?? '') }
      return {
        [base.name]: base,
        [base.name === 'SubagentStart' ? 'AgentSpawn' : 'AgentTerminate']: { agent, ...base },
      }
    }
    default:
      return { [base.name]: base }
  }
}

export function commandOf(text: string, parts: Part[]): CommandInfo {
  return { text, parts, effects: parts.flatMap(({ effects }) => effects) }
}

function subjectOf({ name, input }: ToolCall, judgement?: Judgement): Subject {
  if (name === 'Bash') return { command: commandOf(String(input.command), judgement?.parts ?? []) }
  const path = String(input.file_path ?? input.notebook_path)
  if (name === 'Read') return { file: { path, operation: 'read' } }
  if (!EDIT_TOOLS.includes(name)) return {}
  return { file: { path, operation: judgement?.creates.length ? 'create' : 'modify' } }
}
