import { runProxy } from '../crew/mcp/proxy.ts'
import { askDaemon } from '../daemon/client.ts'
import { userLocations } from '../system/installation.ts'
import { sendToCrew } from './crew/daemon.ts'

export interface McpOptions {
  binding?: string
  codexHooks?: boolean
}

export async function mcp({ binding, codexHooks }: McpOptions): Promise<void> {
  const locations = userLocations()
  const extras = codexHooks ? [(await import('../hosts/codex/hook-tool.ts')).createHookTool(locations)] : []
  await runProxy({
    binding,
    extras,
    call: (caller, request, signal) => sendToCrew(locations, 'crew.tool', caller, request, signal),
    leave: (conversation) => askDaemon(locations, 'crew.leave', { conversation, pid: process.pid }),
  })
  process.exit()
}
