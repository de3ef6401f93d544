import * as z from 'zod/mini'

const probability = z.number().check(z.minimum(0), z.maximum(1))

export const jev = z.prefault(
  z
    .strictObject({
      commands: z._default(z.boolean(), true),
      allow_up_to: z._default(probability, 0.2),
      ask_from: z._default(probability, 0.65),
      deadline_ms: z._default(z.int().check(z.minimum(100), z.maximum(4000)), 2000),
      daily_usd: z._default(z.number().check(z.minimum(0)), 1),
      usd_per_million_tokens: z._default(z.number().check(z.minimum(0)), 0.042),
    })
    .check(z.refine(({ allow_up_to, ask_from }) => allow_up_to < ask_from, 'allow_up_to must be below ask_from')),
  {},
)
