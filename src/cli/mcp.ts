import { runProxy } from '../crew/mcp/proxy.ts'
import type { ExtraTool } from '../crew/mcp/server.ts'
import { askDaemon } from '../daemon/client.ts'
import { userLocations } from '../system/installation.ts'
import { sendToCrew } from './crew/daemon.ts'

export interface McpOptions {
  binding?: string
}

export async function mcp({ binding }: McpOptions): Promise<void> {
  const locations = userLocations()
  const extras: ExtraTool[] = []
  await runProxy({
    binding,
    extras,
    call: (caller, request, signal) => sendToCrew(locations, 'crew.tool', caller, request, signal),
    leave: (conversation) => askDaemon(locations, 'crew.leave', { conversation, pid: process.pid }),
  })
  process.exit()
}
