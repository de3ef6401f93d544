import * as z from 'zod/mini'

export const finish = z.prefault(
  z.strictObject({
    enabled: z._default(z.boolean(), true),
    require_check: z._default(z.boolean(), false),
  }),
  {},
)
