import type { GuardVerdict } from './judgement.ts'

/** The guard's answer about one effect. */
export interface Ruling {
  verdict: GuardVerdict
  /** A sentence for a person. */
  reason: string
  /** Why it is a pass: the program is `unknown`, or what would run is `hidden`. Any other is reserved for the user. */
  obstacle?: 'unknown' | 'hidden'
  /** No rule of the user's can lift it. */
  firm?: boolean
}

/** Within one line, a part with no opinion outweighs any number that are allowed. */
const SEVERITY: Record<GuardVerdict, number> = { allow: 0, pass: 2, ask: 4, deny: 6 }

export const ALLOWED: Ruling = { verdict: 'allow', reason: '' }
export const pass = (reason: string): Ruling => ({ verdict: 'pass', reason })
export const ask = (reason: string): Ruling => ({ verdict: 'ask', reason })
export const deny = (reason: string): Ruling => ({ verdict: 'deny', reason })

const severityOf = (ruling: Ruling): number =>
  SEVERITY[ruling.verdict] - (ruling.obstacle === 'unknown' ? 1 : 0) + (ruling.firm ? 1 : 0)

/** The gravest ruling; among equals, the first. */
export function gravest(rulings: Iterable<Ruling | undefined>): Ruling {
  let worst = ALLOWED
  for (const ruling of rulings) {
    if (ruling && (severityOf(ruling) > severityOf(worst) || (worst === ALLOWED && ruling.reason))) worst = ruling
  }
  return worst
}

export const sentence = (phrase: string): string => `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}.`
