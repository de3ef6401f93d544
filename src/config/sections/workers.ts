import * as z from 'zod/mini'

const MINUTES_PER_WEEK = 7 * 24 * 60

const positive = (fallback: number) => z._default(z.number().check(z.positive()), fallback)
/** Written as in `.gitignore`. */
const patterns = z.array(z.string().check(z.minLength(1, 'Must not be empty')))

function worker<Own extends z.core.$ZodLooseShape>(
  defaults: { minutes: number; seconds: number; off?: true },
  own: Own,
) {
  const section = z.strictObject({
    enabled: z._default(z.boolean(), !defaults.off),
    interval_minutes: z._default(z.number().check(z.positive(), z.maximum(MINUTES_PER_WEEK)), defaults.minutes),
    timeout_seconds: z._default(z.number().check(z.positive(), z.maximum(3600)), defaults.seconds),
    ...own,
  })
  return z.prefault(section, {} as z.input<typeof section>)
}

const layer = z.strictObject({ name: z.string(), paths: patterns, may_import: z.optional(z.array(z.string())) })

const layers = z
  .array(layer)
  .check(
    z.refine(
      (all) => all.every(({ may_import = [] }) => may_import.every((other) => all.some(({ name }) => name === other))),
      'may_import names a layer that is not declared',
    ),
  )

const healthLimits = z.strictObject({
  memory_percent: positive(92),
  disk_percent: positive(95),
  load_per_core: positive(8),
})

export const workers = z.prefault(
  z.strictObject({
    enabled: z._default(z.boolean(), true),
    start_delay_seconds: z._default(z.number().check(z.minimum(0), z.maximum(3600)), 10),
    ignore: z._default(patterns, []),
    health: worker({ minutes: 10, seconds: 30 }, { warn_at: z.prefault(healthLimits, {}) }),
    ddd: worker({ minutes: 60, seconds: 300 }, { layers: z._default(layers, []) }),
    security: worker({ minutes: 30, seconds: 300 }, {}),
    cache: worker({ minutes: 360, seconds: 120 }, { max_age_days: positive(30), max_mb: positive(200) }),
    progress: worker({ minutes: 60, seconds: 300 }, {}),
    map: worker({ minutes: 360, seconds: 300 }, { tokens: z._default(z.int().check(z.minimum(100)), 1000) }),
    audit: worker({ minutes: 360, seconds: 60 }, {}),
    consolidate: worker({ minutes: 60, seconds: 60 }, { min_approvals: z._default(z.int().check(z.minimum(2)), 3) }),
    reflexion: worker({ minutes: 5, seconds: 60, off: true }, {}),
  }),
  {},
)

export type WorkersConfig = z.infer<typeof workers>
