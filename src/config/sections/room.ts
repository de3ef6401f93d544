import * as z from 'zod/mini'

const SIZE = /^(\d+(?:\.\d+)?) ?([MGT])(?:i?B)?$/i
const UNITS = 'BKMGT'
const SIZE_HINT = 'Expected a size with its unit, such as "8 GB" or "512 MB"'

/** Claude Code gives up on a hook that holds a call for 20 minutes. */
const seconds = z.number().check(z.minimum(0), z.maximum(1140))

const bytes = z.pipe(z.string(SIZE_HINT).check(z.refine((text) => bytesIn(text) > 0, SIZE_HINT)), z.transform(bytesIn))

function bytesIn(text: string): number {
  const [, amount, unit = ''] = SIZE.exec(text.trim()) ?? []
  return Math.round(Number(amount) * 1024 ** UNITS.indexOf(unit.toUpperCase()))
}

export const room = z.prefault(
  z.strictObject({
    enabled: z._default(z.boolean(), true),
    memory: z.optional(bytes),
    jobs: z.optional(z.int().check(z.minimum(1))),
    cpu_pressure: z._default(z.number().check(z.minimum(0), z.maximum(1)), 0.9),
    go_after_seconds: z._default(seconds, 45),
    refuse_after_seconds: z._default(seconds, 600),
  }),
  {},
)

export type RoomConfig = z.infer<typeof room>
