import {
  APIConnectionError,
  APIError,
  APIUserAbortError,
  type EntryType,
  RateLimitError,
  TypeSafeClient,
} from '@typesafe-ai/sdk'
import type { Question } from '../core/judge.ts'
import { messageOf, oneLine } from '../core/text.ts'
import { maskSecrets } from '../secrets/mask.ts'
import type { Credentials } from './credentials.ts'
import { type Failure, tooLate } from './health.ts'
import { openTransport, type Transport } from './transport.ts'

export type Outcome = { reply: unknown; failure?: undefined } | { failure: Failure }

const DETAIL_WIDTH = 120

/** The official SDK, with each default that does not suit a hook replaced. No method rejects. */
export class Connection {
  readonly #client: TypeSafeClient
  readonly #transport: Transport
  readonly #key?: string

  constructor({ baseUrl, model, key }: Credentials) {
    this.#key = key
    this.#transport = openTransport(baseUrl, key ? [] : ['authorization'])
    // Whatever is left out here, the SDK takes from the environment.
    this.#client = new TypeSafeClient({
      apiKey: key ?? '',
      baseURL: baseUrl,
      defaultModel: model,
      logLevel: 'off',
      fetch: this.#transport.fetch,
      // The one retry is for a kept connection that the server has just closed.
      retry: { maxRetries: 1, backoffInitialMs: 0, httpStatuses: new Set(), apiTimeoutError: false },
    })
  }

  ask(state: unknown, questions: Record<string, Question>, deadlineMs: number): Promise<Outcome> {
    return this.#attempt(deadlineMs, (signal) =>
      this.#client.systemOne({ state: state as EntryType, questions }, { signal }),
    )
  }

  /** Costs nothing, tries the key, and leaves a connection open. */
  ping(deadlineMs: number): Promise<Outcome> {
    return this.#attempt(deadlineMs, (signal) => this.#client.models.list({ signal }))
  }

  close(): void {
    this.#transport.close()
  }

  async #attempt(deadlineMs: number, send: (signal: AbortSignal) => Promise<unknown>): Promise<Outcome> {
    try {
      return { reply: await send(AbortSignal.timeout(deadlineMs)) }
    } catch (error) {
      if (error instanceof APIUserAbortError) return { failure: { kind: 'outage', why: tooLate(deadlineMs) } }
      // A server may quote the key that it refuses.
      const said = this.#key ? messageOf(error).replaceAll(this.#key, '[masked key]') : messageOf(error)
      return { failure: classify(error, oneLine(maskSecrets(said), DETAIL_WIDTH)) }
    }
  }
}

function classify(error: unknown, detail: string): Failure {
  if (error instanceof APIConnectionError) return { kind: 'outage', why: `the server can't be reached (${detail})` }
  if (!(error instanceof APIError)) return { kind: 'request', why: `the SDK objected (${detail})` }
  const { status, body, headers } = error
  if (status === 403 && typeof body === 'string') return { kind: 'request', why: 'its firewall refused this text' }
  if (status === 401 || status === 403) return { kind: 'login', why: `the key was refused (${detail})` }
  if (status === 402) return { kind: 'login', why: `the account has no credit (${detail})` }
  if (status === 429 || status === 529) {
    const { retryAfterMs } = new RateLimitError(status, body, headers)
    return { kind: 'outage', why: `the server is busy (${status})`, retryAfterMs }
  }
  if ([400, 413, 422].includes(status) && !/unknown.model|model.{0,40}not.found/i.test(detail)) {
    return { kind: 'request', why: `the question was refused (${detail})` }
  }
  return { kind: 'outage', why: `the server failed (${detail})` }
}
