// A simulation: made-up conversations, a made-up Jev and the list prices. No model is called.
import { configSchema } from '../../src/config/schema.ts'
import { rankOf, TIERS } from '../../src/core/tier.ts'
import { costOf, savingOf } from '../../src/router/costs.ts'
import { pickFor, pickUnasked } from '../../src/router/policy.ts'
import { seeded } from './random.ts'

const PRICES = configSchema.parse({}).router
const CACHE_MINUTES = 5
const OPENING_TOKENS = 20_000
const COMPACTS_AT = 380_000
const JEV_USD = (500 * 0.042) / 1e6

export const CLASSES = {
  'short, warm': { turns: [1, 4], pauseMinutes: [0.2, 4] },
  'short, cold': { turns: [1, 4], pauseMinutes: [6, 60] },
  'long, warm': { turns: [15, 40], pauseMinutes: [0.2, 4] },
  'long, cold': { turns: [15, 40], pauseMinutes: [6, 60] },
  'long, mixed': { turns: [15, 40], pauseMinutes: [0.2, 8] },
}

/** The share of prompts that need up to each tier, and how many requests such a turn takes. */
const WORK = {
  haiku: { upTo: 0.25, steps: [1, 6] },
  sonnet: { upTo: 0.6, steps: [2, 14] },
  opus: { upTo: 0.95, steps: [5, 25] },
  fable: { upTo: 1, steps: [10, 35] },
}

function makeConversation({ random, between }, { turns, pauseMinutes }) {
  let need = 'sonnet'
  return Array.from({ length: Math.round(between(turns)) }, (_, index) => {
    const isTerse = index > 0 && random() < 0.15
    const draw = random()
    if (!isTerse) need = TIERS.find((tier) => draw < WORK[tier].upTo)
    // Jev leans cheap: it names a tier too small for one prompt in five, and for any terse one.
    const said = isTerse ? 'haiku' : TIERS[Math.max(0, rankOf(need) - Number(random() < 0.2))]
    const sureness = between([0.5, 1])
    const runnerUp = TIERS[rankOf(said) + 1] ?? 'opus'
    return {
      need,
      prompt: isTerse ? 'yes, go on' : 'A prompt that says what is wanted',
      answer: { choice: said, probabilities: { [said]: sureness, [runnerUp]: 1 - sureness } },
      pause: between(pauseMinutes),
      steps: Array.from({ length: Math.round(between(WORK[need].steps)) }, () => ({
        added: between([300, 2700]),
        output: between([100, 700]),
      })),
    }
  })
}

/** A policy gives a turn's tier and what asking cost. */
const POLICIES = {
  fixed: { pick: (_turn, { own }) => ({ tier: own, usd: 0 }) },
  everyPrompt: {
    pick: ({ answer }, { own }) => ({ tier: TIERS[Math.min(rankOf(answer.choice), rankOf(own))], usd: JEV_USD }),
  },
  gaffer: {
    pick({ prompt, answer }, standing) {
      const unasked = pickUnasked({ kind: 'prompt', prompt, typed: true }, standing)
      return unasked ? { ...unasked, usd: 0 } : { ...pickFor(answer, standing, { tiers: PRICES }), usd: JEV_USD }
    },
  },
}

/** Each model has a cache of its own. A model that is too small wastes three requests, and the own model redoes the turn. */
function play(conversation, own, policy) {
  const caches = new Map()
  let [now, size, current, usd, claimed] = [0, OPENING_TOKENS, own, 0, 0]
  const cachedBy = (tier) => (now - caches.get(tier)?.at < CACHE_MINUTES ? caches.get(tier).tokens : 0)

  for (const [index, turn] of conversation.entries()) {
    now += turn.pause
    if (size > COMPACTS_AT) {
      size = 2 * OPENING_TOKENS
      caches.clear()
    }
    const standing = {
      own,
      current,
      cache: { tokens: index > 0 ? size : undefined, isWarm: cachedBy(current) > 0, lastsAnHour: false },
    }
    const picked = policy.pick(turn, standing)
    const isTooSmall = rankOf(picked.tier) < Math.min(rankOf(turn.need), rankOf(own))
    const wasted = isTooSmall ? Array(3).fill({ ...turn.steps[0], model: picked.tier }) : []
    const steps = [...wasted, ...turn.steps.map((step) => ({ ...step, model: isTooSmall ? own : picked.tier }))].map(
      ({ model, added, output }) => {
        const cacheRead = cachedBy(model)
        size += added
        now += 0.15
        caches.set(model, { tokens: size, at: now })
        current = model
        return { model, input: 0, output, cacheRead, cacheWrite: size - cacheRead }
      },
    )
    usd += picked.usd + steps.reduce((sum, step) => sum + costOf(step, PRICES[step.model], standing.cache), 0)
    claimed += savingOf(steps, standing, PRICES) - picked.usd
  }
  return { usd, claimed }
}

/** For each class of conversation: what each policy costs as a share of the fixed model's cost. */
export function simulate({ own, seed, conversations }) {
  return Object.entries(CLASSES).map(([name, shape]) => {
    const dice = seeded(seed)
    const made = Array.from({ length: conversations }, () => makeConversation(dice, shape))
    const total = (policy, figure = 'usd') =>
      made.reduce((sum, conversation) => sum + play(conversation, own, policy)[figure], 0)
    const fixed = total(POLICIES.fixed)
    return {
      name,
      everyPrompt: total(POLICIES.everyPrompt) / fixed,
      gaffer: total(POLICIES.gaffer) / fixed,
      reported: 1 - total(POLICIES.gaffer, 'claimed') / fixed,
    }
  })
}
