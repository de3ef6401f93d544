import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Question } from '../../src/core/judge.ts'
import type { Locations } from '../../src/core/locations.ts'
import { DEFAULT_MODEL, writeCredentials } from '../../src/jev/credentials.ts'

export interface JevRequest {
  model: string
  state: unknown
  questions: Record<string, Question>
  headers: IncomingHttpHeaders
  /** The body as it was sent. */
  raw: string
}

/** The probability of yes, the option to choose outright, or each option's probability. */
export type Scripted = number | string | Record<string, number>

/** A reply in place of an answer; `hang` never replies, and `drop` closes the connection. */
export type Failure = 'hang' | 'drop' | { status: number; body?: unknown; headers?: Record<string, string> }

export const FIREWALL: Failure = {
  status: 403,
  headers: { 'content-type': 'text/html' },
  body: '<!DOCTYPE html><html><body>Request blocked</body></html>',
}

/** Each field may be changed while the server runs. */
export interface JevScript {
  /** By question name. A question left out gets 0.02, or its first option. */
  answers?: Record<string, Scripted> | ((name: string, request: JevRequest) => Scripted | undefined)
  delayMs?: number
  failure?: Failure | ((request: JevRequest) => Failure | undefined)
  /** When set, any other key gets a 401. */
  key?: string
  /** Billed for each call. Otherwise they are counted from the body's length. */
  inputTokens?: number
}

export interface JevServer extends JevScript {
  url: string
  /** The questions received, oldest first. */
  requests: JevRequest[]
  /** How many times the models were listed, and how many connections were opened. */
  listings: number
  connections: number
  /** Stores credentials for this server, as `gaffer login` would. */
  logIn(locations: Locations): void
  close(): Promise<void>
}

const UNLIKELY = 0.02
const CHARACTERS_PER_TOKEN = 3.8

/** A loopback stand-in that keeps to Jev's wire. It has no judgement: it says what it is told to. */
export async function startJevServer(script: JevScript = {}): Promise<JevServer> {
  const server = createServer({ keepAliveTimeout: 120_000 }, async (incoming, response) => {
    const raw = await text(incoming).catch(() => '')
    if (jev.key && incoming.headers.authorization !== `Bearer ${jev.key}`) {
      return send(response, 401, { error: { message: 'Invalid API key' } })
    }
    if (incoming.method === 'GET' && incoming.url === '/v1/models') {
      jev.listings++
      return send(response, 200, { models: [{ name: DEFAULT_MODEL, description: '', release_date: '' }] })
    }
    if (!raw || incoming.url !== '/v1/systemone') return send(response, 404, { error: 'Not found' })

    const request: JevRequest = { ...JSON.parse(raw), headers: incoming.headers, raw }
    jev.requests.push(request)
    if (jev.delayMs) await sleep(jev.delayMs, undefined, { ref: false })
    const failure = typeof jev.failure === 'function' ? jev.failure(request) : jev.failure
    if (failure === 'drop') response.destroy()
    else if (!failure) send(response, 200, replyTo(request, jev))
    else if (failure !== 'hang') send(response, failure.status, failure.body, failure.headers)
  })
  server.on('connection', () => jev.connections++)
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const jev: JevServer = {
    ...script,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    listings: 0,
    connections: 0,
    logIn: (locations) => writeCredentials(locations, { baseUrl: jev.url, model: DEFAULT_MODEL, key: jev.key }),
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
  return jev
}

function send(response: ServerResponse, status: number, body: unknown = {}, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(typeof body === 'string' ? body : JSON.stringify(body))
}

function replyTo(request: JevRequest, { answers, inputTokens }: JevScript): unknown {
  const answered = Object.entries(request.questions).map(([name, question]) => {
    const scripted = typeof answers === 'function' ? answers(name, request) : answers?.[name]
    if (question.type === 'noul') return [name, { type: 'noul', noul: scripted ?? UNLIKELY }]
    const options = Object.keys(question.criteria)
    const given = typeof scripted === 'object' ? scripted : { [String(scripted ?? options[0])]: 1 }
    const probabilities = { ...Object.fromEntries(options.map((option) => [option, 0])), ...given }
    const [choice, confidence] = Object.entries(probabilities).sort((a, b) => b[1] - a[1])[0] ?? []
    return [name, { type: 'choice', choice, confidence, probabilities }]
  })
  const input_tokens = inputTokens ?? Math.ceil(request.raw.length / CHARACTERS_PER_TOKEN)
  return { model: request.model, answers: Object.fromEntries(answered), usage: { input_tokens, output_tokens: 0 } }
}
