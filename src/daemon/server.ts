import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { BUILD } from '../core/build.ts'
import { messageOf } from '../core/text.ts'
import { BadRequest, type Call } from '../runtime/feature.ts'
import { BUILD_HEADER, GIVING_WAY, MAX_REQUEST_BYTES } from '../runtime/wire.ts'

/** The daemon is taking its handlers down, so what it would say now can't be relied on. Its successor is to be asked. */
export class Leaving extends Error {}

export interface ServerOptions {
  calls: ReadonlyMap<string, Call>
  onRequest(): void
  onNewerBuild(): void
  log(message: string): void
}

/** JSON in and JSON out, at `POST /NAME`. Whatever a request holds, the server lives. */
export function createCallServer(options: ServerOptions): Server {
  // A client may keep its connection for as long as it likes: closing it could cross with a request.
  return createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    options.onRequest()
    if (Number(request.headers[BUILD_HEADER]) > BUILD.at) {
      send(response, GIVING_WAY, { error: 'This daemon is giving way to a newer build.' })
      return options.onNewerBuild()
    }
    const name = request.url?.slice(1) ?? ''
    const call = options.calls.get(name)
    if (!call || request.method !== 'POST') return send(response, 404, { error: 'There is no such call.' })

    const departure = new AbortController()
    response.once('close', () => response.writableEnded || departure.abort())
    try {
      send(response, 200, (await call(await readBody(request), departure.signal)) ?? {})
    } catch (error) {
      if (error instanceof Leaving) return send(response, GIVING_WAY, { error: 'This daemon is leaving.' })
      const isCallers = error instanceof BadRequest || departure.signal.aborted
      if (!isCallers) options.log(`${name} failed: ${error instanceof Error ? error.stack : error}`)
      send(response, isCallers ? 400 : 500, { error: messageOf(error) })
    }
  })
}

function readBody(request: IncomingMessage): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let bytes = 0
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length
      if (bytes <= MAX_REQUEST_BYTES) chunks.push(chunk)
    })
    request.on('error', reject).on('end', () => {
      if (bytes > MAX_REQUEST_BYTES)
        return reject(new BadRequest(`A request may hold ${MAX_REQUEST_BYTES} bytes at most.`))
      try {
        resolve(JSON.parse(Buffer.concat(chunks).toString()))
      } catch {
        // The parser's own message would quote the request, secrets and all.
        reject(new BadRequest('The request is not JSON.'))
      }
    })
  })
}

function send(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body)
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) })
  response.end(text)
}
