import type { EngineInterface, On, ToolCallResult } from 'claude-code'
import { messageOf } from '../../../core/text.ts'
import type { Outcome } from '../../../crew/errors.ts'
import { CREW_TOOLS } from '../../../crew/table.ts'
import { type Client, clientOf } from './client.ts'
import type { Session } from './session.ts'
import type { Sessions } from './sessions.ts'
import { Rejected } from './socket.ts'

const PREFIX = 'mcp__gaffer__'
/** The longest wait, and the time that the daemon takes to give up on a team's server. */
const ANSWER_WITHIN_MS = 80_000

/** Settings arrive later than the first turn may begin, so the tools are offered first and withdrawn if unwanted. */
export async function offerCrewTools($: EngineInterface, sessions: Sessions): Promise<void> {
  const offers = await Promise.allSettled(
    CREW_TOOLS.map(({ readOnly, ...tool }) =>
      $.tool.register({ ...tool, ...(readOnly && { isReadOnly: true, isConcurrencySafe: true }) }),
    ),
  )
  void sessions.get(clientOf($)).then(async (session) => {
    if (!(await session.link.ready()) || session.snapshot?.features.includes('crew') !== false) return
    for (const offer of offers) if (offer.status === 'fulfilled') void offer.value.dispose()
  })
}

/** Answers ahead of the permission check, so the tools prompt nobody. A user's deny rule still takes one away. */
export function serveCrewTools(on: On, sessions: Sessions): void {
  on('tool.call', { tool: /^mcp__gaffer__/ }, async ($, e, next) => {
    const { tool, tool_use_id: id, agentId, requestMeta, ...args } = e
    const operation = tool.slice(PREFIX.length)
    if (!CREW_TOOLS.some(({ name }) => name === operation)) return next(e)
    const client = clientOf($)
    return answer(client, await sessions.get(client), { operation, args, id }, next.signal)
  })
}

/** An interrupt breaks off the request, since a wait that nobody hears would swallow mail. */
async function answer(
  client: Client,
  { link, conversation }: Session,
  request: object,
  signal: AbortSignal,
): Promise<ToolCallResult> {
  const send = async (): Promise<Outcome> => {
    await link.ready()
    return link.call(client, 'crew.tool', { conversation, request }, ANSWER_WITHIN_MS, signal)
  }
  try {
    // If the daemon died meanwhile its successor is asked. The request's id keeps a write from happening twice.
    const outcome = await send().catch((error: unknown) =>
      error instanceof Rejected || signal.aborted ? Promise.reject(error) : send(),
    )
    return 'error' in outcome ? { deny: outcome.error.message } : { result: JSON.stringify(outcome.result) }
  } catch (error) {
    return { deny: messageOf(error) }
  }
}
