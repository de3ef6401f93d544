import type { Choice } from '../core/judge.ts'
import { rankOf, TIERS, type Tier, tierNamedIn } from '../core/tier.ts'
import { expectedCost, type Standing, type Tiers, tokensAfterTurn } from './costs.ts'
import type { RouteRequest } from './wire.ts'

export interface TierPick {
  tier: Tier
  why: string
}

export interface Limits {
  tiers: Tiers
  /** Raises the highest tier above the user's own. */
  ceiling?: Tier
  /** A tier that has failed on a prompt like this one. */
  failed?: Tier
}

const SURE = 0.8
/** Leaves a turn room to grow in the smallest context window that a model may have, 200,000 tokens. */
const MAX_MOVABLE_TOKENS = 150_000
const MAX_TERSE_WORDS = 3
const ASSENT =
  /\b(?:y(?:es|ep|eah)?|no(?:pe)?|ok(?:ay)?|sure|go(?: on| ahead)?|continue|proceed|carry on|keep going|do (?:it|that)|try again|please|thanks|and|with|it|that)\b/gi
/** Where words are not spaced, about two characters make one. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`
const WORD = new RegExp(String.raw`[${UNSPACED}]{1,2}|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}'])+`, 'gu')

/** The pick for a turn that needs no question, if it is one. */
export function pickUnasked(
  { prompt, typed, kind }: RouteRequest,
  { own, current, cache }: Standing,
): TierPick | undefined {
  if (typed && kind === 'prompt' && tierNamedIn(prompt)) return { tier: own, why: 'the prompt names a model' }
  if (tokensAfterTurn(cache) > MAX_MOVABLE_TOKENS)
    return { tier: own, why: 'the conversation is too long for another model' }
  if (!typed || (cache.tokens !== undefined && isTerse(prompt)))
    return { tier: current, why: 'a follow-up keeps the model' }
  return undefined
}

/** "Please" and "go" also begin hard tasks, so it is what else the prompt says that counts. */
function isTerse(prompt: string): boolean {
  return (prompt.replace(ASSENT, ' ').match(WORD)?.length ?? 0) <= MAX_TERSE_WORDS
}

/** Of the tiers that Jev's answer leaves open, the one that is expected to cost least. */
export function pickFor(answer: Choice, standing: Standing, limits: Limits): TierPick {
  const { own, current } = standing
  const { tiers, ceiling = own, failed } = limits
  const asked = answer.choice as Tier
  const sureness = answer.probabilities[asked] ?? 0
  const opinion = `Jev says ${asked} (${sureness.toFixed(2)})`

  if (rankOf(asked) > rankOf(own)) {
    const highest = TIERS[Math.max(rankOf(own), Math.min(rankOf(asked), rankOf(ceiling)))] ?? own
    return { tier: sureness >= SURE ? highest : own, why: opinion }
  }

  // A move needs Jev to be sure of the tier that it names. To stay, it is enough that nothing larger is likely.
  const suffices = (tier: Tier): boolean =>
    (sureness >= SURE && rankOf(tier) >= rankOf(asked)) || (tier === current && chanceUpTo(tier, answer) >= SURE)
  const hasFailed = (tier: Tier): boolean => failed !== undefined && rankOf(tier) <= rankOf(failed)
  const smaller = TIERS.filter((tier) => rankOf(tier) < rankOf(own) && suffices(tier))
  const costs = [own, ...smaller.filter((tier) => !hasFailed(tier))].map((tier) => ({
    tier,
    usd: expectedCost(tier, standing, tiers),
  }))
  const { tier } = costs.reduce((best, other) => (other.usd < best.usd ? other : best))

  if (tier === asked) return { tier, why: opinion }
  if (!smaller.includes(asked)) return { tier, why: `${opinion}, which is not sure enough` }
  return {
    tier,
    why: `${opinion}, but ${hasFailed(asked) ? 'it failed on a prompt like this' : 'the lost cache would cost more than it saves'}`,
  }
}

function chanceUpTo(tier: Tier, { probabilities }: Choice): number {
  return TIERS.slice(0, rankOf(tier) + 1).reduce((sum, each) => sum + (probabilities[each] ?? 0), 0)
}
