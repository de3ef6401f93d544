import * as z from 'zod/mini'
import { type AgentEvent, HOST_EVENTS, HOSTS, type HostEvent, MODES } from '../core/events.ts'
import { VERDICTS } from '../core/verdict.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { EventsRequest, WatchRequest } from '../runtime/wire.ts'

const name = z.string().check(z.minLength(1), z.maxLength(256))
const folder = z.string().check(z.startsWith('/'), z.maxLength(4096))
const strings = z.array(z.string())
const fields = z.record(z.string(), z.unknown())

const conversation = z.object({
  id: name,
  host: z.enum(HOSTS),
  root: folder,
  canAsk: z.boolean(),
  pid: z.optional(z.int().check(z.gt(0))),
})

const tool = z.object({ id: name, name, input: fields })
const result = z.object({
  ok: z.boolean(),
  output: z.string(),
  interrupted: z.optional(z.boolean()),
  background: z.optional(z.boolean()),
})

const DETAILS: Partial<Record<HostEvent, z.core.$ZodShape>> = {
  PreToolUse: {
    tool,
    hostRules: z.optional(z.array(z.object({ behavior: z.enum(['ask', 'deny']), rule: z.string() }))),
    directories: z.optional(strings),
    ticketUsedAt: z.optional(z.int()),
  },
  PostToolUse: { tool, result },
  PostToolUseFailure: { tool, result },
  PermissionDenied: { tool },
  UserPromptSubmit: { prompt: z.string(), typed: z.boolean() },
  Stop: {
    message: z.string(),
    backgroundTasks: z.number(),
    continued: z.optional(z.boolean()),
    blocks: z.optional(z.int()),
  },
  SessionStart: { source: z.string() },
  SessionEnd: { reason: z.string() },
}

const common = { cwd: folder, mode: z.optional(z.enum(MODES)), agentId: z.optional(name), payload: z.optional(fields) }
const event = z.discriminatedUnion('name', [
  z.object({ ...common, name: z.enum(HOST_EVENTS.filter((each) => !DETAILS[each])) }),
  ...Object.entries(DETAILS).map(([each, details]) => z.object({ ...common, ...details, name: z.literal(each) })),
]) as unknown as z.ZodMiniType<AgentEvent>

const verdict = z.enum(VERDICTS)
const part = z.object({
  argv: strings,
  effects: z.array(z.looseObject({ kind: z.string() })),
  verdict,
  reason: z.string(),
})
const judgement = z.looseObject({
  verdict,
  reason: z.string(),
  allowable: z.boolean(),
  traits: strings,
  parts: z.array(part),
  changes: strings,
  creates: strings,
  scripts: strings,
  assigned: z.optional(strings),
}) as unknown as z.ZodMiniType<Judgement>

const decision = z.object({ verdict, line: z.string(), ms: z.number(), session_usd: z.number() })

export const eventsRequest: z.ZodMiniType<EventsRequest> = z.object({
  conversation,
  sender: z.optional(name),
  session_usd: z.optional(z.number()),
  reports: z.optional(
    z.array(
      z.object({
        seq: z.int(),
        at: z.int(),
        event,
        decided: z.optional(z.object({ id: name, decision, judgement })),
        settles: z.optional(name),
      }),
    ),
  ),
  decide: z.optional(
    z.object({
      event,
      judged: z.optional(z.object({ judgement, stamp: z.string() })),
      ifAwaited: z.optional(z.boolean()),
      repeated: z.optional(z.boolean()),
    }),
  ),
})

export const watchRequest: z.ZodMiniType<WatchRequest> = z.object({ conversation, stamp: z.optional(z.string()) })

/** Only what is answered in a millisecond. Whoever wants a search, or more rows, opens the journal itself. */
export const journalRequest = z.strictObject({ id: z.optional(z.string()), limit: z.int().check(z.gte(1), z.lte(100)) })
