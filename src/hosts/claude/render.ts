import type { HostEvent } from '../../core/events.ts'
import type { Answer } from '../adapter.ts'

/** The events at which the client reads text for the model. */
export const TAKES_CONTEXT: readonly HostEvent[] = [
  'UserPromptSubmit',
  'UserPromptExpansion',
  'SessionStart',
  'Setup',
  'PostModelSwitch',
  'SubagentStart',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
]

const TAKES_BLOCK: readonly HostEvent[] = ['UserPromptSubmit', 'PostToolUse', 'Stop', 'SubagentStop']

export function joined(paragraphs: readonly string[] | undefined): string | undefined {
  return paragraphs?.join('\n\n')
}

/** A settings hook's output for any event but PreToolUse. Codex reads the same. */
export function renderEvent(event: string, { verdict, line, context, warning }: Answer): object {
  const name = event as HostEvent
  const blocks = (verdict === 'ask' || verdict === 'deny') && TAKES_BLOCK.includes(name)
  const reason = joined([line, ...(name === 'Stop' ? (context ?? []) : [])])
  const informs = context && TAKES_CONTEXT.includes(name)
  return {
    ...(blocks && { decision: 'block', reason }),
    ...(informs && { hookSpecificOutput: { hookEventName: name, additionalContext: joined(context) } }),
    systemMessage: warning,
  }
}

/** A settings hook's output for PreToolUse. With no `permissionDecision`, the host does as it would have. */
export function renderCall(permissionDecision: string | undefined, { line, context, input }: Answer): object {
  if (!permissionDecision && !context && !input) return {}
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      ...(permissionDecision && { permissionDecision, permissionDecisionReason: line }),
      updatedInput: permissionDecision === 'deny' ? undefined : input,
      additionalContext: joined(context),
    },
  }
}
