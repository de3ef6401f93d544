import { strictest, type Verdict } from '../core/verdict.ts'
import type { HookResult } from './events.ts'
import type { Registration } from './registry.ts'
import { verdictOf } from './result.ts'

export interface Opinion {
  source: string
  verdict: Verdict
  reason: string
}

export interface Execution {
  /** False when a handler refused, asked or failed. */
  success: boolean
  verdict: Verdict
  /** Of the handler that gave the verdict. */
  reason?: string
  source?: string
  opinions: Opinion[]
  context: string[]
  /** The tool's arguments, when a handler rewrote them. */
  input?: Record<string, unknown>
  errors: { source: string; error: string }[]
}

/** Merges the answers of one run. */
export class Tally {
  #opinions: Opinion[]
  #context: { source: string; text: string }[]
  #errors: Execution['errors']
  #input?: Record<string, unknown>
  #missedGuard: boolean

  constructor(held?: Execution) {
    this.#opinions = held?.opinions.filter(({ verdict }) => verdict !== 'hold') ?? []
    this.#context = held?.context.map((text) => ({ source: '', text })) ?? []
    this.#errors = held?.errors ?? []
    this.#input = held?.input
    this.#missedGuard = this.#errors.length > 0
  }

  get verdict(): Verdict {
    return strictest(this.#opinions)?.verdict ?? 'pass'
  }

  add({ name: source, builtin }: Registration, answer: HookResult | Error | undefined): void {
    if (answer instanceof Error) {
      this.#errors.push({ source, error: answer.message })
      this.#missedGuard ||= builtin !== 'advises'
      return
    }
    const verdict = verdictOf(answer)
    if (verdict) this.#opinions.push({ source, verdict, reason: answer?.reason ?? 'It gave no reason.' })
    if (answer?.context) this.#context.push({ source, text: answer.context })
    this.#input = answer?.input ?? this.#input
  }

  /** Forgets what was said of the old arguments, but for the objections and the context of those who rewrote them. */
  keepOnly(rewriters: readonly Registration[]): void {
    const names = new Set(rewriters.map(({ name }) => name))
    const last = rewriters.at(-1)?.name
    this.#opinions = this.#opinions.filter(({ source, verdict }) =>
      verdict === 'allow' ? source === last : names.has(source),
    )
    this.#context = this.#context.filter(({ source }) => names.has(source))
  }

  result(): Execution {
    const winner = this.#winner()
    const verdict = winner?.verdict ?? 'pass'
    return {
      source: winner?.source,
      reason: winner?.reason,
      success: this.#errors.length === 0 && (verdict === 'allow' || verdict === 'pass'),
      verdict,
      opinions: this.#opinions,
      context: this.#context.map(({ text }) => text),
      input: this.#input,
      errors: this.#errors,
    }
  }

  #winner(): Opinion | undefined {
    // A command waits for room before the user is asked about it, so a hold outranks an ask here.
    const held = this.verdict === 'ask' ? this.#opinions.find(({ verdict }) => verdict === 'hold') : undefined
    // Of several passes the last says the most: Jev's follows the guard's.
    const winner = held ?? (this.verdict === 'pass' ? this.#opinions.at(-1) : strictest(this.#opinions))
    const [failure] = this.#errors
    if (winner?.verdict !== 'allow' || !this.#missedGuard || !failure) return winner
    return { source: failure.source, verdict: 'pass', reason: `It failed (${failure.error}), so nothing is allowed.` }
  }
}
