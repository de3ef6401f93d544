import fc from 'fast-check'
import { expect, test } from 'vitest'
import { simulate } from '../../bench/support/routing-simulation.ts'
import { configSchema } from '../config/schema.ts'
import { rankOf, TIERS } from '../core/tier.ts'
import { savingOf } from './costs.ts'
import { pickFor, pickUnasked } from './policy.ts'

const tiers = configSchema.parse({}).router
const fresh = { own: 'opus', current: 'opus', cache: { isWarm: false, lastsAnHour: false } }
const sureOf = (choice) => ({ choice, probabilities: { [choice]: 0.9 } })

test('a turn never goes above the ceiling, and never to a new smaller model unless Jev is sure', () => {
  const tier = fc.constantFrom(...TIERS)
  const cache = fc.record({ tokens: fc.nat(140_000), isWarm: fc.boolean(), lastsAnHour: fc.boolean() })
  const property = fc.property(
    tier,
    tier,
    tier,
    fc.option(tier, { nil: undefined }),
    fc.nat(100),
    cache,
    (own, current, choice, ceiling, percent, cache) => {
      const answer = { choice, probabilities: { [choice]: percent / 100 } }
      const picked = pickFor(answer, { own, current, cache }, { tiers, ceiling }).tier
      expect(rankOf(picked)).toBeLessThanOrEqual(Math.max(rankOf(own), rankOf(ceiling ?? own)))
      expect(rankOf(picked)).toBeGreaterThanOrEqual(Math.min(rankOf(own), rankOf(choice)))
      if (percent < 80) expect(picked).toBe(own)
    },
  )
  fc.assert(property, { seed: 7, numRuns: 2000 })
})

test.each(['haiku', 'sonnet'])('a new conversation moves down to %s', (tier) => {
  expect(pickFor(sureOf(tier), fresh, { tiers }).tier).toBe(tier)
})

test('a tier that failed on a like prompt is not tried again', () => {
  expect(pickFor(sureOf('haiku'), fresh, { tiers, failed: 'haiku' })).toEqual({
    tier: 'sonnet',
    why: expect.stringContaining('failed'),
  })
})

test.each([
  ['yes, go ahead and do that please', true],
  ['ok now the tests', true],
  ['继续', true],
  ['Please redesign the scheduler to avoid deadlocks', false],
  ['Go find why the cache corrupts data', false],
  ['请重新设计调度器以避免死锁并解释原因', false],
])('whether "%s" is a follow-up that keeps a smaller model', (prompt, keeps) => {
  const standing = { own: 'opus', current: 'haiku', cache: { tokens: 30_000, isWarm: true, lastsAnHour: false } }
  expect(pickUnasked({ prompt, typed: true, kind: 'prompt' }, standing)?.tier).toBe(keeps ? 'haiku' : undefined)
})

test('the way back is booked as a loss', () => {
  const standing = { own: 'opus', current: 'haiku', cache: { tokens: 50_000, isWarm: true, lastsAnHour: false } }
  const step = { model: 'claude-opus-5-6', input: 0, output: 100, cacheRead: 0, cacheWrite: 51_000 }
  expect(savingOf([step], standing, tiers)).toBeCloseTo((-50_000 * (5 - 0.2)) / 1e6)
})

test.each(['sonnet', 'opus', 'fable'])(
  'in simulation, no class of conversation costs 2%% more than staying on %s',
  (own) => {
    for (const { name, gaffer } of simulate({ own, seed: 99, conversations: 150 }))
      expect(gaffer, name).toBeLessThan(1.02)
  },
)
