import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { serve } from '@hono/node-server'
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { messageOf } from '../../core/text.ts'
import type { Bus } from '../bus/bus.ts'
import { CrewError, type ErrorCode } from '../errors.ts'
import { LIMITS, MINUTE, SECOND } from '../limits.ts'
import { createMcpServer, type ToolRequest } from '../mcp/server.ts'
import { EPOCH_KEY, MCP_PATH, REQUEST_KEY } from './wire.ts'

const SWEEP_MS = 2 * SECOND
const STATUS: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  unauthorized: 401,
  limit: 413,
  rate_limited: 429,
  unavailable: 503,
}

export interface ServerOptions {
  host: string
  port: number
  callsPerMinute: number
  log(message: string): void
}

export interface TeamServer {
  url: string
  close(): Promise<void>
}

/** Serves a bus over MCP's Streamable HTTP. It keeps no session, so any replica can take any request. */
export async function startTeamServer(bus: Bus, options: ServerOptions): Promise<TeamServer> {
  const server = serve({ fetch: createApp(bus, options).fetch, hostname: options.host, port: options.port }) as Server
  await once(server, 'listening')
  const sweeper = setInterval(
    () => bus.sweep().catch((error) => options.log(`Can't sweep: ${messageOf(error)}`)),
    SWEEP_MS,
  )
  const { address, family, port } = server.address() as AddressInfo
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${port}${MCP_PATH}`,
    async close() {
      clearInterval(sweeper)
      server.close()
      // Waits are long, and whoever is cut off sends the same request to another replica.
      server.closeAllConnections()
      await once(server, 'close')
    },
  }
}

function createApp(bus: Bus, { callsPerMinute, log }: ServerOptions): Hono {
  const admit = rateLimiter(callsPerMinute)

  /** What the store says of its own failure is for the log, not for callers. */
  function disclosed(error: unknown): CrewError {
    if (error instanceof CrewError) return error
    log(`A request failed: ${messageOf(error)}`)
    return new CrewError('unavailable', "The team's server can't use its database. Try again.")
  }

  async function serveMcp(context: Context): Promise<Response> {
    const credential = context.req.header('authorization')?.match(/^Bearer +(\S+)$/i)?.[1]
    if (!credential) throw new CrewError('unauthorized', 'Send a token as "Authorization: Bearer TOKEN".')
    admit(await bus.authenticate({ credential }))

    const callBus = ({ name, args, meta }: ToolRequest): Promise<unknown> => {
      const { [EPOCH_KEY]: epoch, [REQUEST_KEY]: id } = meta
      const identity = { credential, epoch: epoch === undefined ? undefined : Number(epoch) }
      const request = { operation: name, args, id: typeof id === 'string' ? id : undefined }
      return bus.call(identity, request, context.req.raw.signal).catch((error) => Promise.reject(disclosed(error)))
    }
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
    await createMcpServer(callBus).connect(transport)
    const parsedBody = await context.req.json().catch(() => null)
    // A batch would be many calls for the price of one, and MCP has dropped them.
    if (parsedBody === null || Array.isArray(parsedBody)) throw new CrewError('invalid', 'Send one JSON-RPC message.')
    return transport.handleRequest(context.req.raw, { parsedBody })
  }

  const onError = (): never => {
    throw new CrewError('limit', `A request may be at most ${LIMITS.requestBytes / 1024} KiB.`)
  }
  return new Hono()
    .get('/health', async (context) => {
      await bus.store.db.selectFrom('teams').select('id').limit(1).execute()
      return context.json({ ok: true })
    })
    .post(MCP_PATH, bodyLimit({ maxSize: LIMITS.requestBytes, onError }), serveMcp)
    .all(MCP_PATH, (context) => context.body(null, 405, { allow: 'POST' }))
    .onError((error, context) => {
      const { code, message } = disclosed(error)
      if (code === 'unauthorized') context.header('www-authenticate', 'Bearer')
      if (code === 'rate_limited') context.header('retry-after', String(MINUTE / SECOND))
      return context.json({ error: { code, message } }, STATUS[code] ?? 400)
    })
}

/** Counts each window's calls by the minute. Each replica counts alone. */
function rateLimiter(callsPerMinute: number): (window: string) => void {
  const counts = new Map<string, number>()
  let since = Date.now()
  return (window) => {
    if (Date.now() - since >= MINUTE) {
      counts.clear()
      since = Date.now()
    }
    const count = (counts.get(window) ?? 0) + 1
    counts.set(window, count)
    if (count > callsPerMinute) throw new CrewError('rate_limited', `Over ${callsPerMinute} calls a minute. Slow down.`)
  }
}
