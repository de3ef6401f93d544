import * as z from 'zod/mini'
import { EFFECT_NAMES } from '../../guard/rule.ts'

const text = z.string().check(z.minLength(1, 'Must not be empty'))

export const rule = z
  .strictObject({
    verdict: z.enum(['allow', 'ask', 'deny']),
    program: z.optional(text),
    args: z.optional(z.array(text).check(z.minLength(1, 'Must not be empty'))),
    path: z.optional(text),
    effect: z.optional(z.enum(EFFECT_NAMES)),
    message: z.optional(text),
  })
  .check(
    z.refine(
      ({ program, args, path, effect }) => Boolean(program ?? args ?? path ?? effect),
      'A rule needs a program, args, a path or an effect to match',
    ),
  )

export const rules = z._default(z.array(rule), [])
