import * as z from 'zod/mini'
import { EVENT_NAMES, type EventName } from '../../core/hook-events.ts'

const MAX_TEXT_CHARS = 1000

const BEFORE_CALL: EventName[] = ['PreToolUse', 'PreCommand', 'PreEdit', 'PreRead']
const AFTER_CALL: EventName[] = [
  'PostToolUse',
  'PostToolUseFailure',
  'PostCommand',
  'PostEdit',
  'PostRead',
  'TaskProgress',
]
const AT_PROMPT: EventName[] = ['PreTask', 'UserPromptSubmit', 'UserPromptExpansion']
const AT_START: EventName[] = [
  'SessionStart',
  'SessionRestore',
  'AgentSpawn',
  'SubagentStart',
  'Setup',
  'PostModelSwitch',
]

/** The events at which a host can do each thing. */
const EVENTS_FOR = {
  ask: BEFORE_CALL,
  deny: [...BEFORE_CALL, ...AT_PROMPT],
  'add context': [...BEFORE_CALL, ...AFTER_CALL, 'PostToolBatch', ...AT_PROMPT, ...AT_START],
  'keep working': ['PostTask', 'Stop'],
  'tell me': EVENT_NAMES,
} satisfies Record<string, EventName[]>

type Action = keyof typeof EVENTS_FOR

const text = z.string().check(z.trim(), z.minLength(1, 'Must not be empty'), z.maxLength(MAX_TEXT_CHARS))

const whenRule = z
  .strictObject({
    on: z.enum(EVENT_NAMES, 'Not an event. Try PreCommand, PreEdit, PreTask or PostTask'),
    if: text,
    // biome-ignore lint/suspicious/noThenProperty: the word that users would write; its value is never a function
    then: z.enum(Object.keys(EVENTS_FOR) as Action[]),
    message: z.optional(text),
    tools: z.optional(z.array(text).check(z.minLength(1, 'Must not be empty'))),
    threshold: z._default(z.number().check(z.gt(0), z.maximum(1)), 0.7),
  })
  .check(
    z.superRefine(({ on, then, message }, { addIssue }) => {
      const events: EventName[] = EVENTS_FOR[then]
      if (!events.includes(on)) addIssue(`"${then}" can't be done on ${on}, only on ${events.join(', ')}`)
      if (then === 'add context' && !message) addIssue('"add context" needs the message that the model is to read')
    }),
  )

export type WhenRule = z.infer<typeof whenRule>

export const when = z._default(z.array(whenRule), [])
