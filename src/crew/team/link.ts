import http from 'node:http'
import https from 'node:https'
import { json } from 'node:stream/consumers'
import * as z from 'zod/mini'
import { messageOf } from '../../core/text.ts'
import { SECOND } from '../../core/units.ts'
import { CrewError, ERROR_CODES, unwrap } from '../errors.ts'
import type { Identity, Link, Request } from '../link.ts'
import { persistently, waitOf } from '../retry.ts'
import { DIRECT_TYPE } from './wire.ts'

/** How much longer than the wait that it asked for a request may take. */
const PATIENCE_MS = 4 * SECOND

const outcome = z.union([
  z.object({ result: z.looseObject({}) }),
  z.object({ error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }) }),
])

/** The server keeps no session, so one POST is a whole call, with no handshake before it. */
export function teamLink(endpoint: string): Link {
  const unavailable = (why: string): CrewError =>
    new CrewError('unavailable', `Can't use the team's server at ${endpoint}: ${why}`)

  async function attempt(identity: Identity, request: Request, signal?: AbortSignal): Promise<unknown> {
    const { status, reply } = await post(endpoint, identity, request, signal).catch((error: NodeJS.ErrnoException) => {
      throw unavailable(messageOf(error) || String(error.code))
    })
    const { data } = outcome.safeParse(reply)
    if (!data) throw unavailable(`it answered HTTP ${status}, and not as a crew does`)
    return unwrap(data)
  }

  return (identity, request, signal) => persistently(request, (sent) => attempt(identity, sent, signal), signal)
}

/** Not `fetch`, which takes a millisecond longer. No redirect is followed: one could lead to plain HTTP. */
function post(
  endpoint: string,
  { credential, epoch }: Identity,
  request: Request,
  signal?: AbortSignal,
): Promise<{ status?: number; reply: unknown }> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${credential}`, 'content-type': DIRECT_TYPE }
    const outgoing = (endpoint.startsWith('https:') ? https : http).request(endpoint, {
      method: 'POST',
      headers,
      signal,
    })
    const timer = setTimeout(() => outgoing.destroy(new Error('no answer in time')), waitOf(request) + PATIENCE_MS)
    outgoing.on('close', () => clearTimeout(timer)).on('error', reject)
    outgoing.on('response', async (response) => {
      resolve({ status: response.statusCode, reply: await json(response).catch(() => undefined) })
    })
    outgoing.end(JSON.stringify({ ...request, epoch }))
  })
}
