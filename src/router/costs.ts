import type { TierSettings } from '../config/sections/router.ts'
import { TIERS, type Tier, tierNamedIn } from '../core/tier.ts'
import type { PromptCache, Step } from './wire.ts'

export type Tiers = Record<Tier, TierSettings>
export type Usage = Omit<Step, 'model'>

/** A conversation as a turn begins. */
export interface Standing {
  own: Tier
  /** The tier that holds the cache. */
  current: Tier
  cache: PromptCache
}

const LONG_CONTEXT_TOKENS = 100_000
/** The system prompt and the tools' descriptions, which is all that a new conversation holds. */
const OPENING_TOKENS = 20_000
/** A turn that is easy enough to move down is a short one. Guessing short errs towards staying. */
const USUAL_TURN = { steps: 5, newTokens: 1500, outputTokens: 400 }

export function tierOf(model: string, tiers: Tiers): Tier | undefined {
  return TIERS.find((tier) => tiers[tier].model === model) ?? tierNamedIn(model)
}

export function costOf(usage: Usage, prices: TierSettings, { lastsAnHour }: Pick<PromptCache, 'lastsAnHour'>): number {
  const { input, output, cacheRead, cacheWrite } = usage
  const writePrice = prices.input * (lastsAnHour ? 2 : 1.25)
  const factor = sizeOf(usage) > LONG_CONTEXT_TOKENS ? prices.long_context_factor : 1
  return (
    (factor *
      (input * prices.input + output * prices.output + cacheRead * prices.cache_read + cacheWrite * writePrice)) /
    1e6
  )
}

/** How large the conversation will be after a usual turn. */
export function tokensAfterTurn({ tokens = OPENING_TOKENS }: PromptCache): number {
  return tokens + USUAL_TURN.steps * USUAL_TURN.newTokens
}

/** What a usual turn would cost on `tier`, with the cache that is lost now and the one to be written on the way back. */
export function expectedCost(tier: Tier, standing: Standing, tiers: Tiers): number {
  const { current, cache } = standing
  const { steps, newTokens, outputTokens } = USUAL_TURN
  let size = cache.tokens ?? OPENING_TOKENS
  let cached = cache.isWarm && tier === current ? size : 0
  let usd = 0
  for (let step = 0; step < steps; step++) {
    size += newTokens
    usd += costOf({ input: 0, output: outputTokens, cacheRead: cached, cacheWrite: size - cached }, tiers[tier], cache)
    cached = size
  }
  return tier === standing.own ? usd : usd + wayBack(standing, tiers)
}

/**
 * Going back makes the user's model write what it would otherwise have read. That costs nothing if the
 * conversation ends or goes cold first, which is as likely as not for one that has not been warm.
 */
function wayBack({ own, cache }: Standing, tiers: Tiers): number {
  const tokens = tokensAfterTurn(cache)
  const price = (cacheRead: number, cacheWrite: number): number =>
    costOf({ input: 0, output: 0, cacheRead, cacheWrite }, tiers[own], cache)
  return (cache.isWarm ? 1 : 0.5) * (price(0, tokens) - price(tokens, 0))
}

/**
 * What a finished turn cost less than it would have on the user's own model. That model would have kept its
 * cache, so whatever was written again because of a change of model is counted as read.
 */
export function savingOf(steps: readonly Step[], { own, current, cache }: Standing, tiers: Tiers): number {
  let holder = current
  let cached = cache.isWarm ? (cache.tokens ?? 0) : 0
  let saved = 0
  for (const step of steps) {
    const tier = tierOf(step.model, tiers) ?? own
    const rewritten = tier === holder ? 0 : Math.min(step.cacheWrite, Math.max(0, cached - step.cacheRead))
    const unrouted = { ...step, cacheRead: step.cacheRead + rewritten, cacheWrite: step.cacheWrite - rewritten }
    saved += costOf(unrouted, tiers[own], cache) - costOf(step, tiers[tier], cache)
    holder = tier
    cached = sizeOf(step)
  }
  return saved
}

function sizeOf({ input, cacheRead, cacheWrite }: Usage): number {
  return input + cacheRead + cacheWrite
}
