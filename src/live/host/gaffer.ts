import * as z from 'zod/mini'
import english from 'zod/v4/locales/en.js'
import { EVENT_NAMES } from '../../core/hook-events.ts'
import type { Ruling } from '../../core/judge.ts'
import { oneLine } from '../../core/text.ts'
import { DEFAULT_TIMEOUT_MS } from '../../hooks/attempt.ts'
import { type HookHandler, HookPriority } from '../../hooks/events.ts'
import type { Gaffer } from '../api.ts'
import type { Questions } from '../protocol.ts'
import { currentActivity } from './activity.ts'
import { send, sendable } from './channel.ts'
import type { Hook } from './hook.ts'

const MAX_HANDLERS = 100
/** Leaves room for a restart within the time that a host waits. */
const MAX_AWAITED_MS = 10_000
const MAX_BACKGROUND_MS = 600_000
const MAX_TOLD_CHARS = 500

const text = z.string().check(z.minLength(1))

const handlerOptions = z
  .strictObject({
    priority: z._default(z.number(), HookPriority.Normal),
    timeoutMs: z._default(z.number().check(z.positive(), z.maximum(MAX_BACKGROUND_MS)), DEFAULT_TIMEOUT_MS),
    tools: z.optional(z.array(text)),
    name: z.optional(text.check(z.maxLength(60))),
  })
  .check(
    z.refine(
      ({ priority, timeoutMs }) => priority <= HookPriority.Background || timeoutMs <= MAX_AWAITED_MS,
      `Only a Background handler may have a timeoutMs above ${MAX_AWAITED_MS}`,
    ),
  )

const question = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('noul'),
    instructions: text,
    criteria: z.optional(z.object({ true: text, false: text })),
  }),
  z.object({ type: z.literal('choice'), instructions: text, criteria: z.record(text, z.string()) }),
])
const inquiry = z.strictObject({
  state: z.unknown(),
  questions: z.record(text, question),
  deadlineMs: z.optional(z.number().check(z.positive())),
})

function check<T>(what: string, schema: z.ZodMiniType<T>, given: unknown): T {
  const parsed = schema.safeParse(given, { error: english().localeError })
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  throw new TypeError([what, issue?.path.join('.'), issue?.message].filter(Boolean).join(': '))
}

const unanswered = new Map<number, (ruling: Ruling<Questions>) => void>()
let questionsAsked = 0

export function deliverRuling(question: number, ruling: Ruling<Questions>): void {
  unanswered.get(question)?.(ruling)
  unanswered.delete(question)
}

/** What one file is handed. It checks each argument, since nothing has checked the file's types. */
export function gafferFor(hook: Hook, root: string): Gaffer {
  const file = hook.index
  return {
    root,
    on(event, handler, options = {}) {
      if (!hook.loading) throw new Error('gaffer.on: Handlers can be added only while the file loads')
      if (!EVENT_NAMES.includes(event)) throw new TypeError(`gaffer.on: There is no event named ${event}`)
      if (typeof handler !== 'function') throw new TypeError('gaffer.on: The handler must be a function')
      if (hook.handlers.length >= MAX_HANDLERS) throw new Error(`gaffer.on: A file may have ${MAX_HANDLERS} handlers`)
      const run = handler as unknown as HookHandler
      hook.handlers.push({ ...check('gaffer.on', handlerOptions, options), event, run, timeouts: 0 })
    },
    tell(line) {
      if (!hook.maySpeak()) return
      const conversation = currentActivity()?.conversation
      send({ kind: 'tell', file, text: oneLine(String(line), MAX_TOLD_CHARS), conversation })
    },
    jev: {
      async ask(given) {
        if (!hook.maySpeak()) return { ok: false, why: 'this hook asks too often, or is cut off' }
        const checked = { ...check('gaffer.jev.ask', inquiry, given), conversation: currentActivity()?.conversation }
        const question = questionsAsked++
        send({ kind: 'ask', file, question, inquiry: sendable(checked) })
        return new Promise((resolve) => unanswered.set(question, resolve as (ruling: Ruling<Questions>) => void))
      },
    },
  }
}
