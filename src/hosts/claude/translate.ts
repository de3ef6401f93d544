import {
  type AgentEvent,
  type HostEvent,
  type ToolCall,
  type ToolResult,
  toMode,
  WAKE_HEADING,
} from '../../core/events.ts'
import { clip } from '../../core/text.ts'
import { fields, type Payload, text } from '../payload.ts'

const MAX_OUTPUT_CHARS = 32_000

/** One of Claude Code's hook inputs as an event. The mod and the settings hooks get the same ones. */
export function toEvent(name: HostEvent, payload: Payload): AgentEvent {
  const base = {
    cwd: text(payload.cwd),
    mode: toMode(payload.permission_mode),
    agentId: text(payload.agent_id) || undefined,
  }
  switch (name) {
    case 'PreToolUse':
    case 'PermissionDenied':
      return { ...base, name, tool: toolOf(payload) }
    case 'PostToolUse':
      return { ...base, name, tool: toolOf(payload), result: resultOf(payload.tool_response) }
    case 'PostToolUseFailure': {
      const output = clip(text(payload.error), MAX_OUTPUT_CHARS)
      return {
        ...base,
        name,
        tool: toolOf(payload),
        result: { ok: false, output, interrupted: payload.is_interrupt === true },
      }
    }
    case 'UserPromptSubmit':
      return { ...base, name, prompt: text(payload.prompt), typed: isTyped(payload) }
    case 'Stop': {
      const backgroundTasks = Array.isArray(payload.background_tasks) ? payload.background_tasks.length : 0
      return {
        ...base,
        name,
        message: text(payload.last_assistant_message),
        backgroundTasks,
        continued: payload.stop_hook_active === true,
      }
    }
    case 'SessionStart':
      return { ...base, name, source: text(payload.source) }
    case 'SessionEnd':
      return { ...base, name, reason: text(payload.reason) }
    default:
      return { ...base, name, payload } as AgentEvent
  }
}

function toolOf(payload: Payload): ToolCall {
  return { id: text(payload.tool_use_id), name: text(payload.tool_name), input: fields(payload.tool_input) }
}

/** Only commands print: what a file tool returns is the file, which no handler needs a copy of. */
function resultOf(response: unknown): ToolResult {
  const { stdout, stderr, interrupted, backgroundTaskId } = fields(response)
  const output = [text(response), text(stdout), text(stderr)].filter(Boolean).join('\n')
  return {
    ok: true,
    output: clip(output, MAX_OUTPUT_CHARS),
    interrupted: interrupted === true,
    background: backgroundTaskId !== undefined,
  }
}

/** The client often leaves `source` out, even for a turn that it or a plugin began. */
function isTyped(payload: Payload): boolean {
  const prompt = text(payload.prompt)
  if (prompt.includes(WAKE_HEADING) || prompt.startsWith('<task-notification>')) return false
  return ['', 'user', 'sdk'].includes(text(payload.source))
}
