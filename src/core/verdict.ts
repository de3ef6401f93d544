/**
 * `allow` runs with no prompt. `pass` is no opinion: the host does as it would have. `hold` is "no room
 * yet, ask again". `ask` prompts, and at Stop means "don't stop yet". Listed from the least strict.
 */
export const VERDICTS = ['pass', 'allow', 'hold', 'ask', 'deny'] as const
export type Verdict = (typeof VERDICTS)[number]

export interface Decision {
  verdict: Verdict
  /** One sentence for a person: who decided, why, how surely. */
  line: string
  ms: number
  /** What this conversation's Jev questions have cost. */
  session_usd: number
}

/** The strictest answer; among equals, the first. */
export function strictest<T extends { verdict: Verdict }>(answers: readonly T[]): T | undefined {
  let winner: T | undefined
  for (const answer of answers) {
    if (!winner || VERDICTS.indexOf(answer.verdict) > VERDICTS.indexOf(winner.verdict)) winner = answer
  }
  return winner
}
