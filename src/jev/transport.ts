import { once } from 'node:events'
import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import type { Fetch } from '@typesafe-ai/sdk'

const MAX_REPLY_BYTES = 1024 * 1024
const MAX_IDLE_SOCKETS = 4

export interface Transport {
  fetch: Fetch
  close(): void
}

/**
 * A `fetch` that keeps its connections for as long as the server does. Node's own drops them after
 * four seconds, follows redirects, and may take a proxy from the environment.
 */
export function openTransport(baseUrl: string, withoutHeaders: readonly string[]): Transport {
  const protocol = baseUrl.startsWith('https:') ? https : http
  const agent = new protocol.Agent({ keepAlive: true, maxFreeSockets: MAX_IDLE_SOCKETS, rejectUnauthorized: true })
  return {
    async fetch(url, { method, headers, body, signal } = {}) {
      const request = protocol.request(url, { agent, method, signal: signal ?? undefined })
      for (const [name, value] of new Headers(headers))
        if (!withoutHeaders.includes(name)) request.setHeader(name, value)
      // An abort while the body is read is reported twice, and the reader below hears of it.
      request.on('error', () => {}).end(body)
      const [reply] = (await once(request, 'response')) as [IncomingMessage]
      return new Response((await readBody(reply)) || null, {
        status: reply.statusCode,
        headers: Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
      })
    },
    close: () => agent.destroy(),
  }
}

async function readBody(reply: IncomingMessage): Promise<string> {
  let body = ''
  for await (const chunk of reply.setEncoding('utf8')) {
    body += chunk
    if (body.length > MAX_REPLY_BYTES) throw new Error('the reply is too large')
  }
  return body
}
