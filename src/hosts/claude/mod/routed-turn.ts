import type { TurnCompleteReason, TurnUsage } from 'claude-code'
import { MAX_FAILURES_IN_A_ROW, type RouteReply, type RouteReport, type Step } from '../../../router/wire.ts'

const MAX_STEPS = 2000

/** One turn of the conversation or of a subagent, from the router's choice to its outcome. */
export class RoutedTurn {
  readonly choice: Promise<RouteReply | undefined>
  readonly #steps: Step[] = []
  #failuresInARow = 0
  #hasGivenUp = false

  constructor(choice: Promise<RouteReply | undefined>) {
    this.choice = choice
  }

  /** True once the chosen model has failed so often that the user's own takes over. */
  get hasGivenUp(): boolean {
    return this.#hasGivenUp
  }

  noteToolResult(ok: boolean): void {
    this.#failuresInARow = ok ? 0 : this.#failuresInARow + 1
    this.#hasGivenUp ||= this.#failuresInARow >= MAX_FAILURES_IN_A_ROW
  }

  noteUsage(usage: TurnUsage): void {
    if (this.#steps.length >= MAX_STEPS) return
    this.#steps.push({
      model: usage.model,
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
    })
  }

  async report(reason: TurnCompleteReason): Promise<RouteReport | undefined> {
    const id = (await this.choice)?.id
    const hasFailed = this.#hasGivenUp || reason === 'error' || reason === 'refusal'
    const outcome = hasFailed ? 'failed' : reason === 'aborted' ? 'interrupted' : 'answered'
    return id === undefined ? undefined : { id, outcome, steps: this.#steps }
  }
}
