import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { type HttpBindings, serve } from '@hono/node-server'
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import { type Context, Hono, type MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import * as z from 'zod/mini'
import { messageOf } from '../../core/text.ts'
import { MINUTE, SECOND } from '../../core/units.ts'
import type { Bus } from '../bus/bus.ts'
import { digest } from '../credentials.ts'
import { CrewError, type ErrorCode } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { createMcpServer, type ToolRequest } from '../mcp/server.ts'
import { checked } from '../tools/operations.ts'
import { DIRECT_TYPE, MCP_PATH, REQUEST_KEY } from './wire.ts'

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

type Env = { Bindings: HttpBindings }
type Exchange = Context<Env>

const directRequest = z.object({
  operation: z.string(),
  args: z.unknown(),
  id: z.optional(z.string()),
  epoch: z.optional(z.int()),
})

const limitBody = bodyLimit({
  maxSize: LIMITS.requestBytes,
  onError() {
    throw new CrewError('limit', `A request may be at most ${LIMITS.requestBytes / 1024} KiB.`)
  },
})

/** Hono's check wraps the body in a web stream, which one of a stated, fitting length can be spared. */
const refuseLarge: MiddlewareHandler = (context, next) =>
  Number(context.req.header('content-length')) <= LIMITS.requestBytes ? next() : limitBody(context, next)

/** Aborts when the caller hangs up, so that a wait which nobody hears takes no mail. */
function departureOf({ env: { outgoing } }: Exchange): AbortSignal {
  if (outgoing.closed) return AbortSignal.abort()
  const departure = new AbortController()
  outgoing.once('close', () => outgoing.writableEnded || departure.abort())
  return departure.signal
}

function createApp(bus: Bus, { callsPerMinute, log }: ServerOptions): Hono<Env> {
  const admit = rateLimiter(callsPerMinute)

  /** What the store says of its own failure is for the log, not for callers. */
  function disclosed(error: unknown): CrewError {
    if (error instanceof CrewError) return error
    log(`A request failed: ${messageOf(error)}`)
    return new CrewError('unavailable', "The team's server can't use its database. Try again.")
  }

  /** The rate is checked first, so that a caller in a loop costs the database nothing. */
  function credentialOf({ req }: Exchange): string {
    const credential = req.header('authorization')?.match(/^Bearer +(\S+)$/i)?.[1]
    if (!credential) throw new CrewError('unauthorized', 'Send a token as "Authorization: Bearer TOKEN".')
    admit(digest(credential))
    return credential
  }

  async function serveDirectly(context: Exchange): Promise<Response> {
    const credential = credentialOf(context)
    const { epoch, ...request } = checked('The request', directRequest, await context.req.json().catch(() => null))
    return context.json({ result: await bus.call({ credential, epoch }, request, departureOf(context)) })
  }

  async function serveMcp(context: Exchange): Promise<Response> {
    const identity = { credential: credentialOf(context) }
    await bus.authenticate(identity)

    const callBus = ({ name, args, meta: { [REQUEST_KEY]: id } }: ToolRequest): Promise<unknown> => {
      const request = { operation: name, args, id: typeof id === 'string' ? id : undefined }
      return bus.call(identity, request, departureOf(context)).catch((error) => Promise.reject(disclosed(error)))
    }
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
    await createMcpServer(callBus).connect(transport)
    const parsedBody = await context.req.json().catch(() => null)
    // A batch would be many calls for the price of one, and MCP has dropped them.
    if (parsedBody === null || Array.isArray(parsedBody)) throw new CrewError('invalid', 'Send one JSON-RPC message.')
    return transport.handleRequest(context.req.raw, { parsedBody })
  }

  return new Hono<Env>()
    .get('/health', async (context) => {
      await bus.store.db.selectFrom('teams').select('id').limit(1).execute()
      return context.json({ ok: true })
    })
    .post(MCP_PATH, refuseLarge, (context) =>
      context.req.header('content-type') === DIRECT_TYPE ? serveDirectly(context) : serveMcp(context),
    )
    .all(MCP_PATH, (context) => context.body(null, 405, { allow: 'POST' }))
    .onError((error, context) => {
      const { code, message } = disclosed(error)
      if (code === 'unauthorized') context.header('www-authenticate', 'Bearer')
      if (code === 'rate_limited') context.header('retry-after', String(MINUTE / SECOND))
      return context.json({ error: { code, message } }, STATUS[code] ?? 400)
    })
}

/** Counts each credential's calls by the minute. Each replica counts alone. */
function rateLimiter(callsPerMinute: number): (credential: string) => void {
  const counts = new Map<string, number>()
  let since = Date.now()
  return (credential) => {
    if (Date.now() - since >= MINUTE) {
      counts.clear()
      since = Date.now()
    }
    const count = (counts.get(credential) ?? 0) + 1
    counts.set(credential, count)
    if (count > callsPerMinute) throw new CrewError('rate_limited', `Over ${callsPerMinute} calls a minute. Slow down.`)
  }
}
