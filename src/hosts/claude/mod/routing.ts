import type { SessionUsage, TurnCompleteReason } from 'claude-code'
import { clip } from '../../../core/text.ts'
import { rankOf, tierNamedIn } from '../../../core/tier.ts'
import {
  MAX_FAILURES_IN_A_ROW,
  type PromptCache,
  ROUTE_DEADLINE_MS,
  type RouteReply,
  type RouteRequest,
} from '../../../router/wire.ts'
import { type Client, within } from './client.ts'
import { RoutedTurn } from './routed-turn.ts'
import type { Session } from './session.ts'

const MAIN = ''
const MAX_PROMPT_CHARS = 100_000
/** The daemon keeps the deadline; this covers the trip. */
const ANSWER_WITHIN_MS = ROUTE_DEADLINE_MS + 150
const CALL_TIMEOUT_MS = 5000

export const NO_CACHE: PromptCache = { isWarm: false, lastsAnHour: false }

export function cacheOf({ context, promptCache }: SessionUsage): PromptCache {
  return { tokens: context.tokens, isWarm: promptCache?.isWarm ?? false, lastsAnHour: promptCache?.ttl === '1h' }
}

export type Question = Omit<RouteRequest, 'conversation' | 'lastModel'>

/** Applies the router's choices in one conversation. */
export class Routing {
  readonly #session: Session
  /** By subagent, and under `MAIN` for the conversation itself. */
  readonly #turns = new Map<string, RoutedTurn>()
  /** The model that the conversation last had in place of its own. */
  #routedModel?: string
  #isPinned = false
  #nextTurn?: () => RoutedTurn | undefined

  constructor(session: Session) {
    this.#session = session
  }

  /** Starts the question, and does not wait for it. `question` is called only while the router is on. */
  ask(client: Client, question: () => Promise<Question>): RoutedTurn {
    return new RoutedTurn(this.#consult(client, question).catch(() => undefined))
  }

  /** A prompt typed over a running turn may join that turn, so it is asked about only if it begins its own. */
  expect(client: Client, question: (() => Promise<Question>) | undefined, { isQueued }: { isQueued: boolean }): void {
    const ask = (): RoutedTurn | undefined => question && this.ask(client, question)
    const asked = isQueued ? undefined : ask()
    this.#nextTurn = isQueued ? ask : () => asked
  }

  begin(): void {
    const turn = this.#nextTurn?.()
    this.#nextTurn = undefined
    if (turn) this.#turns.set(MAIN, turn)
  }

  followAgent(agentId: string, turn: RoutedTurn): void {
    this.#turns.set(agentId, turn)
  }

  turnOf(agentId = MAIN): RoutedTurn | undefined {
    return this.#turns.get(agentId)
  }

  /** The user has just picked a model, so it stands for the rest of the conversation. */
  pin(): void {
    this.#isPinned = true
  }

  /** The model for the conversation's next request, where the client would have used `own`. */
  async modelFor(own: string): Promise<string> {
    const turn = this.turnOf()
    const choice = await turn?.choice
    const isBelow = choice?.tier !== undefined && rankOf(choice.tier) < rankOf(tierNamedIn(own) ?? 'fable')
    const givesUp = isBelow && turn?.hasGivenUp
    const model = this.#isPinned || givesUp ? undefined : choice?.model
    if (model !== this.#routedModel) {
      const why = givesUp ? `${MAX_FAILURES_IN_A_ROW} tool calls in a row failed` : 'no other was chosen'
      this.#session.display.tell(
        !givesUp && !this.#isPinned && choice ? choice.line : `Router: back to ${own}: ${why}.`,
      )
      this.#session.display.note('router', model && `on ${model}`)
    }
    this.#routedModel = model
    return model ?? own
  }

  async finish(client: Client, reason: TurnCompleteReason, agentId = MAIN): Promise<void> {
    const turn = this.turnOf(agentId)
    this.#turns.delete(agentId)
    const report = await turn?.report(reason)
    if (report) await this.#session.link.call(client, 'route-outcome', report, CALL_TIMEOUT_MS).catch(() => undefined)
  }

  async #consult(client: Client, question: () => Promise<Question>): Promise<RouteReply | undefined> {
    const session = this.#session
    if (!session.snapshot) await session.learnListeners(client)
    if (this.#isPinned || !session.snapshot?.features.includes('router')) return undefined

    const asked = await question()
    const lastModel = asked.kind === 'prompt' ? this.#routedModel : undefined
    const request = {
      ...asked,
      prompt: clip(asked.prompt, MAX_PROMPT_CHARS),
      conversation: session.conversation.id,
      lastModel,
    }
    let reply: RouteReply | undefined
    const answered = session.link.ready().then(async () => {
      reply = await session.link.call<RouteReply>(client, 'route', request, CALL_TIMEOUT_MS)
    })
    await within(client, ANSWER_WITHIN_MS, answered)
    session.display.usd = reply?.session_usd ?? session.display.usd
    return reply
  }
}
