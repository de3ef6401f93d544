import * as z from 'zod/mini'
import { messageOf } from '../../core/text.ts'
import { CrewError, ERROR_CODES } from '../errors.ts'
import { SECOND } from '../limits.ts'
import type { Identity, Link, Request } from '../link.ts'
import { persistently, waitOf } from '../retry.ts'
import { EPOCH_KEY, REQUEST_KEY } from './wire.ts'

/** How much longer than the wait that it asked for a request may take. */
const PATIENCE_MS = 4 * SECOND

const refusal = z.object({ error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }) })
const answer = z.object({ result: z.object({ structuredContent: z.looseObject({}) }) })

/** The server keeps no session, so one POST is a whole call, with no handshake before it. */
export function teamLink(endpoint: string): Link {
  return (identity, request, signal) => persistently(request, (sent) => post(endpoint, identity, sent, signal), signal)
}

async function post(endpoint: string, identity: Identity, request: Request, signal?: AbortSignal): Promise<unknown> {
  const { operation, args, id } = request
  const params = { name: operation, arguments: args ?? {}, _meta: { [EPOCH_KEY]: identity.epoch, [REQUEST_KEY]: id } }
  const unavailable = (why: string): CrewError =>
    new CrewError('unavailable', `Can't use the team's server at ${endpoint}: ${why}`)

  const cut = new AbortController()
  const abort = (): void => cut.abort(new Error('no answer in time'))
  const timer = setTimeout(abort, waitOf(request) + PATIENCE_MS)
  signal?.addEventListener('abort', abort)
  let status: number
  let reply: unknown
  try {
    signal?.throwIfAborted()
    const response = await fetch(endpoint, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${identity.credential}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
      // A redirect could lead the request to plain HTTP.
      redirect: 'error',
      signal: cut.signal,
    })
    status = response.status
    reply = await response.json().catch(() => undefined)
  } catch (error) {
    throw unavailable(messageOf((error as Error).cause ?? error))
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', abort)
  }

  const result = answer.safeParse(reply).data?.result.structuredContent
  const failure = refusal.safeParse(result ?? reply).data?.error
  if (failure) throw new CrewError(failure.code, failure.message)
  if (!result) throw unavailable(`it answered HTTP ${status}, and not as a crew does`)
  return result
}
