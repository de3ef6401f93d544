import { resolve } from 'node:path'
import type { AgentEvent } from '../../core/events.ts'
import type { Verdict } from '../../core/verdict.ts'
import { realFolder } from '../../system/files.ts'
import type { Adapter, HookInput } from '../adapter.ts'
import { hostPid } from '../host-process.ts'
import { fields, list, text } from '../payload.ts'
import { isHeld, markHeld } from './held-turn.ts'
import { readRules } from './rules.ts'
import { toCall } from './tools.ts'

/** Antigravity's `allow` is no opinion, and an answer with no decision denies. */
const DECISIONS: Record<Verdict, string> = {
  pass: 'allow',
  allow: 'auto_approve',
  ask: 'force_ask',
  deny: 'deny',
  hold: 'deny',
}

/** Stop fires on a cancel and an error too. */
const NATURAL_ENDS = ['', 'NO_TOOL_CALL']

export const adapter: Adapter = {
  timeoutMs: 30_000,

  translate(input) {
    const { payload, env } = input
    const [first, ...directories] = list(payload.workspacePaths).map(text).filter(Boolean)
    const workdir = text(fields(fields(payload.toolCall).args).Cwd)
    const root = realFolder(resolve(first ?? (text(payload.cwd) || workdir)))
    const event = toEvent(input, resolve(root, workdir), directories)
    const id = text(payload.conversationId) || text(env.ANTIGRAVITY_CONVERSATION_ID)
    // That hook's shell stays to give a fallback, and only Linux shows what lies behind it. Its end is not the window's.
    const pid = input.event === 'PreToolUse' && process.platform !== 'linux' ? undefined : hostPid()
    return event && { conversation: { id, host: 'antigravity', root, canAsk: true, pid }, events: [event] }
  },

  render(input, { verdict, line, context = [] }) {
    switch (input.event) {
      case 'PreToolUse':
        return { decision: DECISIONS[verdict], reason: verdict === 'pass' ? undefined : line }
      case 'Stop': {
        const holds = isNaturalEnd(input) && (verdict === 'ask' || verdict === 'deny')
        return markHeld(input, holds) ? { decision: 'continue', reason: [line, ...context].join('\n\n') } : {}
      }
      case 'SessionStart':
      case 'PreInvocation': {
        const injectSteps = context.map((systemMessage) => ({ systemMessage: { systemMessage } }))
        return injectSteps.length > 0 ? { injectSteps } : {}
      }
      default:
        return {}
    }
  },
}

function isNaturalEnd({ payload }: HookInput): boolean {
  return NATURAL_ENDS.includes(text(payload.terminationReason))
}

function toEvent(input: HookInput, cwd: string, directories: string[]): AgentEvent | undefined {
  const { payload, locations, autoApprove } = input
  const { name, args } = fields(payload.toolCall)
  const tool = {
    id: typeof payload.stepIdx === 'number' ? `step-${payload.stepIdx}` : '',
    ...toCall(text(name), fields(args)),
  }
  // Antigravity tells neither its mode nor the editor's lists, so nothing is allowed unless the user has said so.
  const base = { cwd, mode: autoApprove ? 'default' : undefined } as const
  switch (input.event) {
    case 'PreToolUse':
      return { ...base, name: 'PreToolUse', tool, directories, hostRules: autoApprove ? readRules(locations.home) : [] }
    case 'PostToolUse': {
      const error = text(payload.error)
      return {
        ...base,
        name: error ? 'PostToolUseFailure' : 'PostToolUse',
        tool,
        result: { ok: !error, output: error },
      }
    }
    case 'SessionStart':
      return { ...base, name: 'SessionStart', source: 'startup' }
    case 'PreInvocation':
      if (payload.invocationNum || isHeld(input)) return undefined
      return { ...base, name: 'UserPromptSubmit', prompt: '', typed: true }
    case 'Stop': {
      if (!isNaturalEnd(input)) return { ...base, name: 'Interrupt' }
      const backgroundTasks = payload.fullyIdle === false ? 1 : 0
      return { ...base, name: 'Stop', message: '', backgroundTasks, continued: isHeld(input) }
    }
    default:
      return undefined
  }
}
