import * as z from 'zod/mini'
import { clip, oneLine } from '../core/text.ts'
import type { Verdict } from '../core/verdict.ts'
import type { HookResult } from './events.ts'

const MAX_REASON_CHARS = 8000
const MAX_CONTEXT_CHARS = 32_000
const SHOWN_CHARS = 40

/** Long text is cut, not refused: a refusal that quotes a whole test run must still refuse. */
const text = (limit: number): z.ZodMiniString =>
  z.string('must be text').check(z.overwrite((given) => clip(given, limit)))

const fields = {
  success: z.optional(z.boolean('must be true or false')),
  verdict: z.optional(z.enum(['pass', 'allow', 'ask', 'deny'], 'must be "allow", "ask", "deny" or "pass"')),
  reason: z.optional(text(MAX_REASON_CHARS)),
  context: z.optional(text(MAX_CONTEXT_CHARS)),
  input: z.optional(z.record(z.string(), z.unknown(), "must be the tool's arguments, as an object")),
}
const schema = z.object(fields)
const KEYS = Object.keys(fields)
/** How a hook of Claude Code's refuses or rewrites. To overlook one would let the call through as it was. */
const FOREIGN_KEYS = ['decision', 'permissionDecision', 'hookSpecificOutput', 'updatedInput']

/**
 * What a user's handler returned, as a result. It throws for anything that may have been meant as a refusal, such as
 * `false` or `{ decision: 'block' }`. The by-product of a one-line handler, such as `count++`, is no answer.
 */
export function toResult(returned: unknown): HookResult | undefined {
  if (typeof returned === 'boolean' || typeof returned === 'string') {
    const shown = oneLine(JSON.stringify(returned), SHOWN_CHARS)
    throw new Error(`returned ${shown}; return nothing, or an object such as { verdict: 'deny', reason }`)
  }
  if (typeof returned !== 'object' || returned === null) return undefined
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(returned))
  if (!isPlain && !KEYS.some((key) => key in returned)) return undefined

  const { data, error } = schema.safeParse(returned)
  const mistake = mistakeIn(returned, error)
  const reason = reasonIn(returned)
  if (!mistake) return reason === undefined ? data : { ...data, reason }
  // A refusal stands, however badly it is put.
  const verdict = verdictOf(returned)
  if (verdict !== 'deny' && verdict !== 'ask') throw new Error(mistake)
  return { verdict, reason: `${reason ?? ''} Its answer has a mistake: ${mistake}.`.trimStart() }
}

/** Other libraries' handlers say why in `error` or `message`. */
function reasonIn({
  reason,
  error,
  message,
}: {
  reason?: unknown
  error?: unknown
  message?: unknown
}): string | undefined {
  const given = reason ?? (error instanceof Error ? error.message : error) ?? message
  return fields.reason.safeParse(given).data
}

/** Beside a clear answer a handler may put fields of its own. Without one, any but `data` may be a misspelling. */
function mistakeIn(returned: object, error: z.core.$ZodError | undefined): string | undefined {
  const isClear = 'success' in returned || 'verdict' in returned
  const isStray = (key: string): boolean => (isClear ? FOREIGN_KEYS.includes(key) : ![...KEYS, 'data'].includes(key))
  const stray = Object.keys(returned).find(isStray)
  if (stray) return `returned "${stray}", which is none of ${KEYS.join(', ')}`
  const [issue] = error?.issues ?? []
  return issue && `its "${String(issue.path[0])}" ${issue.message}`
}

export function verdictOf(result: HookResult | undefined): Verdict | undefined {
  return result?.success === false ? 'deny' : result?.verdict
}

/** After a deny nobody else need speak, and after a rewrite they must be told of the new arguments. */
export function endsBatch(result: HookResult | undefined): boolean {
  return verdictOf(result) === 'deny' || result?.input !== undefined
}
