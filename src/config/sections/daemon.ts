import * as z from 'zod/mini'

export const daemon = z.prefault(
  z.strictObject({
    idle_seconds: z._default(z.number().check(z.positive(), z.maximum(86_400)), 1800),
    journal_rows: z._default(z.int().check(z.minimum(100)), 100_000),
  }),
  {},
)
