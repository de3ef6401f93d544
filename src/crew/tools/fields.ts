import * as z from 'zod/mini'
import { LIMITS } from '../limits.ts'

const LINE_CHARACTERS = 300
export const PATH_CHARACTERS = 500
const DEFAULT_PAGE = 50
const DEFAULT_WAIT_SECONDS = 45

export function about<S extends z.ZodMiniType>(description: string, schema: S): S {
  return schema.check(z.describe(description))
}

const withoutControls = z.refine<string>((value) => !/\p{Cc}/u.test(value), 'must be one line of plain text')

function plainLine(characters: number): z.ZodMiniString<string> {
  return z.string().check(z.minLength(1), z.maxLength(characters), withoutControls)
}

export const line = plainLine(LINE_CHARACTERS)
export const path = plainLine(PATH_CHARACTERS)

/** Names hold no `/`, so that `agent/window` reads only one way. */
export const name = z
  .string()
  .check(z.regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, 'must be up to 64 of a-z, 0-9, ".", "_" and "-"'))

export const channel = z.pipe(
  z.pipe(
    z.string(),
    z.transform((value) => value.replace(/^#/, '').toLowerCase()),
  ),
  name,
)

export function text(bytes: number): z.ZodMiniString<string> {
  // Control characters swell sixfold in JSON, and whatever is accepted must fit in a reply.
  const fits = (value: string): boolean =>
    Buffer.byteLength(value) <= bytes && Buffer.byteLength(JSON.stringify(value)) <= 2 * bytes
  return z.string().check(
    z.minLength(1),
    z.refine(fits, `is over the limit of ${bytes / 1024} KiB`),
    // PostgreSQL refuses it, and SQLite would cut the text there.
    z.refine((value) => !value.includes('\0'), 'must not hold a NUL character'),
  )
}

export const body = text(LIMITS.bodyBytes)
export const detail = text(LIMITS.detailBytes)

/** Some clients send an object or a list as its JSON text. */
export function stringifiable<S extends z.ZodMiniType>(schema: S): z.ZodMiniType<z.output<S>, z.input<S>> {
  const revive = (value: unknown): unknown => {
    try {
      return typeof value === 'string' ? JSON.parse(value) : value
    } catch {
      return value
    }
  }
  return z.pipe(z.transform(revive), schema) as z.ZodMiniType<z.output<S>, z.input<S>>
}

const fitsMetadata = z.refine<Record<string, unknown>>(
  (value) => {
    try {
      return Buffer.byteLength(JSON.stringify(value)) <= LIMITS.metadataBytes
    } catch {
      return false
    }
  },
  `is over the limit of ${LIMITS.metadataBytes / 1024} KiB`,
)

export const metadata = z.optional(stringifiable(z.looseObject({}).check(fitsMetadata)))

export const id = z.int().check(z.minimum(0))

export const limit = z._default(z.int().check(z.minimum(1), z.maximum(LIMITS.page)), DEFAULT_PAGE)

export const timeout = z._default(z.number().check(z.minimum(0), z.maximum(LIMITS.waitSeconds)), DEFAULT_WAIT_SECONDS)

export function lease(seconds: number): z.ZodMiniDefault<z.ZodMiniNumber<number>> {
  return z._default(z.int().check(z.minimum(1), z.maximum(LIMITS.leaseSeconds)), seconds)
}
