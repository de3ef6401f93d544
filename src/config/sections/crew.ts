import * as z from 'zod/mini'

export const crew = z.prefault(
  z.strictObject({
    enabled: z._default(z.boolean(), true),
    wake_from: z._default(z.enum(['nobody', 'own', 'team']), 'own'),
  }),
  {},
)
