import * as z from 'zod/mini'
import { type Call, defineCall } from '../../runtime/feature.ts'
import { outcomeOf } from '../errors.ts'
import { occupantOf } from './handlers.ts'
import type { Machine } from './machine.ts'
import type { Seat } from './seat.ts'

/** Looking for dead windows costs a system call each, which a burst of messages need not pay every time. */
const LOOK_FOR_DEAD_MS = 100

const id = z.string().check(z.minLength(1), z.maxLength(256))
const folder = z.string().check(z.startsWith('/'), z.maxLength(4096))
const pid = z.int().check(z.gt(0))
const request = z.object({ operation: z.string(), args: z.record(z.string(), z.unknown()), id: z.optional(id) })

const caller = z.object({
  conversation: z.object({
    id,
    host: z.enum(['claude', 'codex', 'antigravity', 'mcp']),
    root: folder,
    pid: z.optional(pid),
  }),
  /** Present when `gaffer mcp` calls. With `parent`, the conversation is whichever that process has open, if any. */
  proxy: z.optional(z.object({ parent: z.optional(pid) })),
})

export type Caller = z.infer<typeof caller>

/** The daemon's calls for the mod, the proxy, the console and the hook helper. Each answers with an `Outcome`. */
export function createCalls(machineOf: () => Machine, isEnabled: () => boolean): Record<string, Call> {
  let lookedAt = 0

  function machine(): Machine {
    if (Date.now() - lookedAt >= LOOK_FOR_DEAD_MS) {
      lookedAt = Date.now()
      machineOf().roster.closeTheGone()
    }
    return machineOf()
  }

  function seatOf({ conversation, proxy }: Caller): Seat {
    const { roster } = machine()
    if (!proxy) return roster.enter(occupantOf(conversation))
    const parents = proxy.parent && roster.open().findLast(({ binding }) => binding.pid === proxy.parent)
    return parents || roster.enter({ ...occupantOf(conversation), owner: 'proxy' })
  }

  function define<S extends z.ZodMiniType>(
    schema: S,
    serve: (body: z.infer<S>, signal: AbortSignal) => Promise<unknown>,
  ): Call {
    return defineCall(schema, (body, signal) => outcomeOf(() => serve(body, signal)))
  }

  return {
    'crew.tool': define(z.extend(caller, { request }), async (body, signal) => {
      const seat = seatOf(body)
      return (await machine().currentCrew()).callTool(seat, body.request, signal)
    }),
    'crew.leave': define(z.object({ conversation: id, pid }), async ({ conversation, pid }) => {
      machine().roster.leave(conversation, pid)
    }),
    'crew.console': define(z.object({ folder, request }), async ({ folder, request }, signal) => {
      machineOf().roster.closeTheGone()
      return (await machineOf().currentCrew()).callTool(folder, request, signal)
    }),
    'crew.relay': define(
      z.object({ conversation: id, identity: z.object({ credential: z.string(), epoch: z.int() }), request }),
      async ({ conversation, identity, request }, signal) =>
        (await machine().currentCrew()).relay(conversation, identity, request, signal),
    ),
    'crew.move': define(z.object({}), async () => {
      if (isEnabled()) await machine().followMembership()
    }),
  }
}
