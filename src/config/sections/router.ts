import * as z from 'zod/mini'
import { TIERS } from '../../core/tier.ts'

const dollars = (usual: number): z.ZodMiniDefault<z.ZodMiniNumber<number>> =>
  z._default(z.number().check(z.gte(0)), usual)

/** A tier's model, and its prices in dollars a million tokens. */
export interface TierSettings {
  model: string
  input: number
  output: number
  cache_read: number
  /** What every price is multiplied by for a request of over 100,000 tokens. */
  long_context_factor: number
}

function tier(
  alias: string,
  input: number,
  output: number,
  cacheRead: number,
  longContextFactor = 1,
): z.ZodMiniPrefault<z.ZodMiniType<TierSettings, Partial<TierSettings>>> {
  return z.prefault(
    z.strictObject({
      model: z._default(z.string().check(z.minLength(1)), alias),
      input: dollars(input),
      output: dollars(output),
      cache_read: dollars(cacheRead),
      long_context_factor: z._default(z.number().check(z.gte(1)), longContextFactor),
    }),
    {},
  )
}

export const router = z.prefault(
  z.strictObject({
    enabled: z._default(z.boolean(), false),
    ceiling: z.optional(z.enum(TIERS)),
    haiku: tier('haiku', 0.1, 0.5, 0.01, 5),
    sonnet: tier('sonnet', 2, 10, 0.1),
    opus: tier('opus', 4, 20, 0.2),
    fable: tier('fable', 8, 40, 0.2),
  }),
  {},
)
