import * as z from 'zod/mini'

export const router = z.prefault(z.strictObject({ enabled: z._default(z.boolean(), false) }), {})
