import { remember } from '../../core/bounded.ts'
import type { Locations } from '../../core/locations.ts'
import type { ExtraTool } from '../../crew/mcp/server.ts'
import { fields, text } from '../payload.ts'
import { relay } from '../relay.ts'
import { adapter } from './adapter.ts'

/** The tool is never listed. Codex lets a hook call it all the same, and refuses the model, which could forge events. */
export const HOOK_TOOL = 'hook'

const MAX_CONVERSATIONS = 256

/** Serves Codex's `mcp_tool` hooks inside `gaffer mcp`. */
export function createHookTool(locations: Locations): ExtraTool {
  const roots = new Map<string, string>()
  const serve: ExtraTool['serve'] = async ({ args, signal }) => {
    const payload = fields(args.payload)
    const conversation = text(payload.session_id)
    // Only an event that is about no tool is sure to come from the project's folder.
    if (!payload.tool_name) remember(roots, conversation, text(payload.cwd), MAX_CONVERSATIONS)
    const input = {
      event: text(args.event),
      payload: { ...payload, workspace_cwd: roots.get(conversation) ?? process.cwd() },
      env: process.env,
      locations,
      autoApprove: args.auto_approve === true,
    }
    return { content: [{ type: 'text', text: JSON.stringify(await relay(adapter, input, { signal })) }] }
  }
  return { name: HOOK_TOOL, serve }
}
