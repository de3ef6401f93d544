import type { Locations } from '../../core/locations.ts'
import type { HookGroup } from '../install/hook-groups.ts'
import { hookCommand } from '../install/installer.ts'
import { runsLauncher } from '../install/launcher.ts'
import { SERVER_NAME } from '../install/mcp-server.ts'
import { HOOK_TOOL } from './hook-tool.ts'

const COMMON = ['session_id', 'cwd', 'permission_mode']
const CALL = ['tool_name', 'tool_input']

/**
 * The fields that each event is asked for. Codex fails a hook that names one which is absent, and trusts a hook by
 * a hash of all this, so a change here makes every user approve it again.
 */
const FIELDS = {
  SessionStart: ['source'],
  UserPromptSubmit: ['prompt'],
  PreToolUse: [...CALL, 'tool_use_id'],
  PermissionRequest: [...CALL, 'turn_id', 'transcript_path'],
  PostToolUse: [...CALL, 'tool_use_id', 'tool_response'],
  Stop: ['last_assistant_message', 'stop_hook_active'],
  Interrupt: [],
}

export function groupsFor(locations: Locations, autoApprove = false): Record<string, HookGroup> {
  const groups = Object.entries(FIELDS).map(([event, own]) => {
    const payload = Object.fromEntries([...COMMON, ...own].map((field) => [field, `\${${field}}`]))
    const input = { event, payload, ...(autoApprove && event === 'PermissionRequest' && { auto_approve: true }) }
    return [event, { hooks: [{ type: 'mcp_tool', server: SERVER_NAME, tool: HOOK_TOOL, input }] }]
  })
  // Codex calls no MCP tool at a conversation's end.
  const atEnd = { type: 'command', command: hookCommand(locations, 'codex', 'SessionEnd') }
  return { ...Object.fromEntries(groups), SessionEnd: { hooks: [atEnd] } }
}

export function isOurs(handler: Record<string, unknown>): boolean {
  return runsLauncher(handler) || (handler.server === SERVER_NAME && handler.tool === HOOK_TOOL)
}
