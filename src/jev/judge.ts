import type { Inquiry, Judge, Question, Ruling } from '../core/judge.ts'
import { messageOf } from '../core/text.ts'
import type { Runtime } from '../runtime/feature.ts'
import { maskDeep, maskSecrets } from '../secrets/mask.ts'
import type { Account, Login } from './account.ts'
import { answersIn, tokensBilledIn } from './answers.ts'
import { type Failure, tooLate } from './health.ts'
import type { Spend } from './spend.ts'

type Questions = Record<string, Question>

const CHARACTERS_PER_TOKEN = 3.8
const MAX_TOKENS = 32_000
const UNSOUND: Failure = { kind: 'outage', why: 'its answer was incomplete or malformed' }

/** Every question of every feature goes through here: masked, capped, timed and checked. */
export class JevJudge implements Judge {
  readonly #runtime: Runtime
  readonly #account: Account
  readonly #spend: Spend
  readonly #afterAsking: () => void
  /** What the questions under way will cost. */
  #pledgedUsd = 0

  constructor(runtime: Runtime, account: Account, spend: Spend, afterAsking: () => void) {
    this.#runtime = runtime
    this.#account = account
    this.#spend = spend
    this.#afterAsking = afterAsking
  }

  get ready(): boolean {
    return this.#account.login !== undefined
  }

  /** A caller's shorter deadline ends its wait, not the request: that would close the warm connection. */
  ask<const Q extends Questions>(inquiry: Inquiry<Q>): Promise<Ruling<Q>> {
    const { deadline_ms } = this.#runtime.settings.for().config.jev
    const deadlineMs = Math.min(inquiry.deadlineMs ?? deadline_ms, deadline_ms)
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, deadlineMs, { ok: false, why: tooLate(deadlineMs) })
      void this.#inquire(inquiry)
        .catch((error): Ruling<Q> => ({ ok: false, why: messageOf(error) }))
        .then((ruling) => {
          clearTimeout(timer)
          resolve(ruling)
          this.#afterAsking()
        })
    })
  }

  async #inquire<Q extends Questions>(inquiry: Inquiry<Q>): Promise<Ruling<Q>> {
    const { login } = this.#account
    const { daily_usd, deadline_ms } = this.#runtime.settings.for().config.jev
    if (!login) return { ok: false, why: 'nobody is logged in' }
    const tokens = JSON.stringify([inquiry.state, inquiry.questions]).length / CHARACTERS_PER_TOKEN
    if (tokens > MAX_TOKENS) return { ok: false, why: 'the question is too long' }
    if (this.#spend.total() + this.#pledgedUsd >= daily_usd) return { ok: false, why: capReached(daily_usd) }
    if (!login.health.admit(deadline_ms)) return { ok: false, why: `it is paused, since ${login.health.outage?.why}` }

    const pledge = this.#priceOf(tokens)
    this.#pledgedUsd += pledge
    try {
      return await this.#send(login, inquiry, tokens, deadline_ms)
    } finally {
      this.#pledgedUsd -= pledge
    }
  }

  async #send<Q extends Questions>(
    login: Login,
    inquiry: Inquiry<Q>,
    tokens: number,
    deadlineMs: number,
  ): Promise<Ruling<Q>> {
    const connection = await login.connect()
    const outcome = await connection.ask(maskDeep(inquiry.state ?? null), maskQuestions(inquiry.questions), deadlineMs)
    if (outcome.failure) {
      login.health.note(outcome.failure)
      return { ok: false, why: outcome.failure.why }
    }
    const usd = this.#priceOf(tokensBilledIn(outcome.reply) ?? tokens)
    this.#spend.book(inquiry.purpose, usd)
    const conversation = this.#runtime.conversations.get(inquiry.conversation ?? '')
    if (conversation) conversation.usd += usd

    const answers = answersIn(outcome.reply, inquiry.questions)
    login.health.note(answers ? undefined : UNSOUND)
    return answers ? { ok: true, answers, usd } : { ok: false, why: UNSOUND.why }
  }

  #priceOf(tokens: number): number {
    return (tokens * this.#runtime.settings.for().config.jev.usd_per_million_tokens) / 1e6
  }
}

export const capReached = (dailyUsd: number): string => `today's cap of $${dailyUsd} is spent`

/** A user's hook may quote anything in a question. Names stay, since the answers come back under them. */
function maskQuestions(questions: Questions): Questions {
  return JSON.parse(JSON.stringify(questions), (_, value) => (typeof value === 'string' ? maskSecrets(value) : value))
}
