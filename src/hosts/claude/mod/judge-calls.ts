import type { On } from 'claude-code'
import type { ToolCall } from '../../../core/events.ts'
import { type Client, clientOf } from './client.ts'
import { forward } from './host-events.ts'
import type { Session } from './session.ts'
import type { Sessions } from './sessions.ts'
import { answerCall, type Judged, judge } from './tool-calls.ts'

/** A call that is under way. */
interface Begun {
  agentId?: string
  input: ToolCall['input']
  at: number
  judging: Promise<[Session, Judged]>
}

/** Another mod may keep a call from PreToolUse for long, and by then the disk may have changed. */
const FRESH_FOR_MS = 100

/**
 * The guard starts at `tool.call`, and so works while the client checks the call's arguments. That event also says
 * which subagent is calling, which PreToolUse does not.
 */
export function judgeCalls(on: On, sessions: Sessions): void {
  const begun = new Map<string, Begun>()
  let hasFailed = false

  /** The folder seldom changes, so the call is judged in the last one while the client is asked. */
  async function judgeHere(client: Client, tool: ToolCall, agentId?: string): Promise<[Session, Judged]> {
    const session = await sessions.get(client)
    const judgeIn = (cwd: string): Promise<Judged> =>
      judge(client, session, { name: 'PreToolUse', cwd, agentId, tool, ...sessions.permissions.of(agentId) })
    const [cwd, guess] = await Promise.all([client.cwd(), session.cwd && judgeIn(session.cwd)])
    if (guess && guess.event.cwd === cwd) return [session, guess]
    await session.followRoot(client)
    session.cwd = cwd
    return [session, await judgeIn(cwd)]
  }

  on('tool.call', async ($, e, next) => {
    const { tool: name, tool_use_id: id, agentId, requestMeta, ...input } = e
    const client = clientOf($)
    const result = next(e)
    const judging = judgeHere(client, { id, name, input }, agentId)
    judging.catch(() => undefined)
    begun.set(id, { agentId, input, at: performance.now(), judging })
    try {
      return await result
    } finally {
      begun.delete(id)
      const session = await sessions.get(client)
      // A call that ran has been closed by now. No event tells of one that the user or a rule refused.
      const refusal = { name: 'PermissionDenied', cwd: session.conversation.root, agentId } as const
      if (session.calls.has(id)) void forward(client, session, { ...refusal, tool: { id, name, input: {} } })
    }
  })

  on('classic.PreToolUse', async ($, e, next) => {
    const others = next(e)
    const { tool: name, tool_use_id: id, ...input } = e
    const client = clientOf($)
    const early = begun.get(id)
    const stillHolds = early && performance.now() - early.at < FRESH_FOR_MS && isSame(early.input, input)
    const [session, judged] = await (stillHolds
      ? early.judging
      : judgeHere(client, { id, name, input }, early?.agentId))
    return answerCall(client, session, judged, others, next.signal)
  }).catch(($, e, next) => {
    if (!hasFailed) $.ui.log(`Gaffer failed, so a call went unjudged: ${next.error.message ?? 'it took too long.'}`)
    hasFailed = true
    return next(e)
  })
}

/** Arguments that hold lists or objects never count as the same, which only costs a second judging. */
function isSame(before: ToolCall['input'], after: ToolCall['input']): boolean {
  return Object.keys({ ...before, ...after }).every((key) => before[key] === after[key])
}
