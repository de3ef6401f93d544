import * as z from 'zod/mini'
import english from 'zod/v4/locales/en.js'
import { oneLine } from '../../core/text.ts'
import { CrewError } from '../errors.ts'
import { isTool, TOOLS, type ToolName } from './catalog.ts'
import * as field from './fields.ts'

const QUOTED_CHARACTERS = 200

const credential = z.string().check(z.regex(/^gaffer_window_[0-9a-f]{64}$/))
const watcher = field.line
const wake_from = z._default(z.enum(['nobody', 'own', 'team']), 'own')
const following = { seen: z.optional(z.string()), timeout_seconds: field.timeout }

/** The caller makes the new credential, so a reply that is lost on the way loses no window. */
const enrolment = {
  credential,
  host: field.name,
  root: z.optional(field.path),
  project: z.optional(field.path),
  wake_from,
}

/** What Gaffer itself says to a bus. No model is shown these. */
const PROTOCOL = {
  // These take an agent's token.
  register_window: z.strictObject({ ...enrolment, key: field.line, name: field.name }),
  resume_window: z.strictObject({ ...enrolment, current: credential }),
  follow_crew: z.strictObject(following),
  get_overview: z.strictObject({}),

  renew_window: z.strictObject({ wake_from: z.optional(wake_from.def.innerType) }),
  close_window: z.strictObject({}),
  report_turn: z.strictObject({ state: z.enum(['working', 'idle']), typed: z.optional(z.boolean()) }),
  get_opening: z.strictObject({}),
  mark_announced: z.strictObject({ through: field.id }),
  mark_held: z.strictObject({ question: field.id }),
  follow_window: z.strictObject({ ...following, watcher: z.optional(watcher) }),
  start_watch: z.strictObject({ watcher, by: z.enum(['mod', 'hook']) }),
  take_wake: z.strictObject({ watcher }),
  end_watch: z.strictObject({ watcher }),
}

type Schemas = typeof PROTOCOL & { [Name in ToolName]: (typeof TOOLS)[Name]['input'] }

export type Operation = keyof Schemas
export type Input<O extends Operation> = z.input<Schemas[O]>
export type Args<O extends Operation> = z.output<Schemas[O]>

const { localeError } = english()

/** Checks a value where it enters, and names the first thing wrong with it. */
export function checked<S extends z.ZodMiniType>(subject: string, schema: S, value: unknown, advice = ''): z.output<S> {
  const parsed = schema.safeParse(value, { error: localeError })
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  const place = [subject, issue?.path.join('.')].filter(Boolean).join(': ')
  throw new CrewError('invalid', `${place}: ${oneLine(issue?.message ?? '', QUOTED_CHARACTERS)}${advice}`)
}

export function noSuchTool(name: string): CrewError {
  return new CrewError('invalid', `There is no tool named "${oneLine(name, QUOTED_CHARACTERS)}".`)
}

export function parseArguments(operation: string, args: unknown): Record<string, unknown> {
  if (!isTool(operation) && !Object.hasOwn(PROTOCOL, operation)) throw noSuchTool(operation)
  const schema = isTool(operation) ? TOOLS[operation].input : PROTOCOL[operation as keyof typeof PROTOCOL]
  // A model that calls a deferred tool has seen only its name.
  const advice = `. It takes: ${Object.keys(schema.shape).join(', ') || 'nothing'}.`
  return checked(operation, schema, withoutNulls(args ?? {}), advice)
}

/** Some models write `null` for an argument that they mean to leave out. */
function withoutNulls(args: unknown): unknown {
  if (typeof args !== 'object' || Array.isArray(args)) return args
  return Object.fromEntries(Object.entries(args as object).filter(([, value]) => value !== null))
}
