import { resolve } from 'node:path'
import { type AgentEvent, HOST_EVENTS, type ToolCall } from '../../core/events.ts'
import { realFolder } from '../../system/files.ts'
import type { Adapter, Answer, HookInput } from '../adapter.ts'
import { renderCall, renderEvent } from '../claude/render.ts'
import { toEvent } from '../claude/translate.ts'
import { hostPid } from '../host-process.ts'
import { fields, text } from '../payload.ts'
import { callsOfPatch, callsOfPatchCommand } from './patch.ts'
import { readRules } from './rules.ts'
import { firstFolderOf, turnOf } from './transcript.ts'

/** Codex's payloads are Claude Code's, but for its patches, and for allowing at an event of its own. */
export const adapter: Adapter = {
  timeoutMs: 600_000,

  translate(input) {
    const { payload, env, locations } = input
    const repeated = input.event === 'PermissionRequest'
    const name = repeated ? 'PreToolUse' : HOST_EVENTS.find((each) => each === input.event)
    if (!name || (repeated && !isOursToApprove(input))) return undefined

    const event = toEvent(name, payload)
    // A command's `cwd` is wherever the model says.
    const folder = text(payload.workspace_cwd) || ('tool' in event && firstFolderOf(payload)) || event.cwd
    const root = realFolder(resolve(folder))
    const ruled = event.name === 'PreToolUse' ? { ...event, hostRules: readRules(locations.home, env, root) } : event
    const events = split(ruled)
    return {
      conversation: { id: text(payload.session_id), host: 'codex', root, canAsk: false, pid: hostPid() },
      events,
      repeated,
      canRewrite: !repeated && payload.tool_name !== 'apply_patch' && events.length === 1,
    }
  },

  render({ event }, answer) {
    if (event === 'PermissionRequest') return renderApproval(answer)
    if (event === 'Interrupt' || event === 'SessionEnd') return {}
    if (event !== 'PreToolUse') return renderEvent(event, answer)
    if (answer.verdict === 'deny' || answer.verdict === 'ask') return renderCall('deny', answer)
    // Codex takes an `allow` only with new arguments, and then still asks whatever it would have asked.
    return renderCall(answer.input && 'allow', answer)
  },
}

/** Under a sandbox any approval lifts it: at once, or for a silent second try when the first is blocked. */
function isOursToApprove({ payload, autoApprove }: HookInput): boolean {
  const isForNetwork = text(fields(payload.tool_input).description).startsWith('network-access')
  const turn = payload.tool_name === 'Bash' && !isForNetwork ? turnOf(payload) : undefined
  return turn !== undefined && !turn.isPlanning && (autoApprove || !turn.isSandboxed)
}

/** A person is about to be asked, so a refusal is theirs to give. PreToolUse has had its say. */
function renderApproval({ verdict }: Answer): object {
  if (verdict !== 'allow') return {}
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } }
}

function split(event: AgentEvent): AgentEvent[] {
  if (!('tool' in event)) return [event]
  const calls = callsOf(event.tool, resolve(event.cwd))
  const { id } = event.tool
  return calls.map((call, at) => ({ ...event, tool: { ...call, id: at > 0 && id ? `${id}#${at}` : id } }))
}

function callsOf(tool: ToolCall, cwd: string): Omit<ToolCall, 'id'>[] {
  const command = text(tool.input.command)
  if (tool.name === 'apply_patch') return callsOfPatch(command, cwd)
  if (tool.name === 'view_image') return [{ name: 'Read', input: { file_path: resolve(cwd, text(tool.input.path)) } }]
  return tool.name === 'Bash' ? [tool, ...callsOfPatchCommand(command, cwd)] : [tool]
}
