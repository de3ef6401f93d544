import { resolve } from 'node:path'
import type { AgentEvent, HostEvent, Mode, ToolCall } from '../core/events.ts'
import type { EventInput, EventName } from '../hooks/events.ts'
import { ORIGINS } from '../hooks/raise.ts'
import { BadRequest } from '../runtime/feature.ts'

/** An event in a few words, as a person types it or the journal keeps it. */
export interface Sketch {
  event: EventName
  /** The command, the path, the prompt or the closing message. */
  subject: string
  cwd: string
  mode: Mode
  tool?: string
  /** Laid over the tool's arguments or, for an event with no tool, over the event's own fields. */
  input?: Record<string, unknown>
  /** What the call printed, and whether it failed. */
  output?: string
  failed?: boolean
}

const FILE_TOOLS = ['Read', 'Edit', 'MultiEdit', 'Write']

/** The event as a host would have sent it. */
export function hostEventOf(sketch: Sketch): AgentEvent {
  const { event, subject, cwd, mode, input, output = '', failed } = sketch
  const name = ORIGINS[event]?.events[0] ?? (event as HostEvent)
  const base = { cwd, mode }
  switch (name) {
    case 'PreToolUse':
    case 'PermissionDenied':
      return { ...base, name, tool: toolOf(sketch) }
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const ok = name === 'PostToolUse' && !failed
      return { ...base, name: ok ? 'PostToolUse' : 'PostToolUseFailure', tool: toolOf(sketch), result: { ok, output } }
    }
    case 'UserPromptSubmit':
      return { ...base, prompt: subject, typed: true, ...input, name }
    case 'Stop':
      return { ...base, message: subject, backgroundTasks: 0, ...input, name }
    case 'SessionStart':
      return { ...base, source: subject || (event === 'SessionRestore' ? 'resume' : 'startup'), ...input, name }
    case 'SessionEnd':
      return { ...base, reason: subject || 'other', ...input, name }
    default: {
      const agent = name.startsWith('Subagent') ? { agent_type: subject } : {}
      return { ...base, name, payload: { ...agent, ...input } } as AgentEvent
    }
  }
}

/** For an event of the router or of a worker, which no host sends. */
export function ownEventOf({ event, subject, input }: Sketch): Partial<EventInput<EventName>> | undefined {
  const task = { prompt: subject }
  const pattern = { kind: 'test', summary: subject }
  const fields: { [E in EventName]?: EventInput<E> } = {
    PreRoute: { task },
    PostRoute: { task, choice: { line: 'A test.', ms: 0, session_usd: 0 } },
    PatternLearned: { pattern },
    PatternConsolidated: { patterns: [pattern] },
  }
  return fields[event] && { ...fields[event], ...input }
}

function toolOf({ event, subject, cwd, input, tool }: Sketch): ToolCall {
  const name = tool ?? ORIGINS[event]?.tools?.[0] ?? 'Bash'
  const call = (given: ToolCall['input']): ToolCall => ({ id: 'test', name, input: { ...given, ...input } })
  if (name === 'Bash') return call({ command: subject })
  if (name === 'NotebookEdit') return call({ notebook_path: resolve(cwd, subject) })
  if (FILE_TOOLS.includes(name)) return call({ file_path: resolve(cwd, subject) })
  // The journal keeps any other tool's path or, where it has none, its arguments as JSON.
  if (!subject.startsWith('{')) return call(subject ? { path: subject } : {})
  try {
    return call(JSON.parse(subject))
  } catch {
    throw new BadRequest(`The arguments of this ${name} call are cut short or are not JSON. Give them with --input.`)
  }
}
