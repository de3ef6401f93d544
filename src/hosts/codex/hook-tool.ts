import { remember } from '../../core/bounded.ts'
import type { Locations } from '../../core/locations.ts'
import { fields, type Payload, text } from '../payload.ts'
import { relay } from '../relay.ts'
import { adapter } from './adapter.ts'

/** The tool is never listed. Codex lets a hook call it all the same, and refuses the model, which could forge events. */
export const HOOK_TOOL = 'hook'

const MAX_CONVERSATIONS = 256

/** Serves Codex's `mcp_tool` hooks inside `gaffer mcp`. It resolves with the hook's output. */
export function createHookTool(locations: Locations): (args: Payload, signal: AbortSignal) => Promise<string> {
  const roots = new Map<string, string>()
  return async (args, signal) => {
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
    return JSON.stringify(await relay(adapter, input, signal))
  }
}
