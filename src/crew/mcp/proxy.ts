import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { Request } from '../link.ts'
import type { Caller } from '../machine/calls.ts'
import { createMcpServer, type ExtraTool, type ToolRequest } from './server.ts'

/** Where a host puts its conversation's id in each call. One proxy may serve many conversations. */
const META_KEYS = { codex: 'threadId', antigravity: 'antigravity.google/conversation_id' } as const

export interface ProxyOptions {
  /** The conversation of calls that name none. Without it, such calls are one new window for the proxy's life. */
  binding?: string
  extras?: ExtraTool[]
  call(caller: Caller, request: Request, signal?: AbortSignal): Promise<unknown>
  leave(conversation: string): Promise<unknown>
}

/** Serves the crew's tools on stdio until the client goes away. It holds no credential: the daemon does. */
export async function runProxy({ binding, extras, call, leave }: ProxyOptions): Promise<void> {
  const ownId = binding ?? randomUUID()
  const served = new Set<string>()

  function callerOf(meta: ToolRequest['meta']): Caller {
    const self = { root: process.cwd(), pid: process.pid }
    for (const host of ['codex', 'antigravity'] as const) {
      const id = meta[META_KEYS[host]]
      if (typeof id === 'string' && id) return { conversation: { id, host, ...self }, proxy: {} }
    }
    if (binding || server.getClientVersion()?.name !== 'claude-code') {
      return { conversation: { id: ownId, host: 'mcp', ...self }, proxy: {} }
    }
    // Claude Code names its conversation once, at our start. After `/clear` only its process tells which is current.
    const id = process.env.CLAUDE_CODE_SESSION_ID || ownId
    return { conversation: { id, host: 'claude', ...self }, proxy: { parent: process.ppid } }
  }

  function serve({
    name,
    args,
    meta,
    signal,
  }: Omit<ToolRequest, 'signal'> & { signal?: AbortSignal }): Promise<unknown> {
    const caller = callerOf(meta)
    served.add(caller.conversation.id)
    return call(caller, { operation: name, args }, signal)
  }

  const server = createMcpServer(serve, extras)
  // A window that is named from the start can be written to before its first call.
  if (binding) server.oninitialized = () => void serve({ name: 'whoami', args: {}, meta: {} }).catch(() => undefined)
  const ended = Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')])
  await server.connect(new StdioServerTransport())
  await ended
  await server.close()
  await Promise.allSettled([...served].map(leave))
}
