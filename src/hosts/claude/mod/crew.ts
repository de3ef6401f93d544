import type { On, ToolCallResult, ToolInfo } from 'claude-code'
import { messageOf } from '../../../core/text.ts'
import type { Outcome } from '../../../crew/errors.ts'
import { CREW_TOOLS, type ToolListing } from '../../../crew/table.ts'
import { type Client, clientOf } from './client.ts'
import type { Session } from './session.ts'
import type { Sessions } from './sessions.ts'
import { Rejected } from './socket.ts'

const PREFIX = 'gaffer__'
/** The longest wait, and the time that the daemon takes to give up on a team's server. */
const ANSWER_WITHIN_MS = 80_000

export function serveCrewTools(on: On, sessions: Sessions): void {
  // `$.tool.register` would add 4 ms to the client's start for each tool. Adding to the list costs nothing.
  on('tool.list', async ($, e, next) => {
    const client = clientOf($)
    const [listed, session] = await Promise.all([next(e), sessions.get(client)])
    if (!session.snapshot) await session.learnListeners(client)
    const isListed = listed.value?.some(({ name }) => name.startsWith(PREFIX))
    if (listed.value === undefined || isListed || session.snapshot?.features.includes('crew') === false) return listed
    return { value: [...listed.value, ...CREW_TOOLS.map(infoOf)] }
  })

  // `tool.run` stands behind PreToolUse and the permission check, so the user's rules and hooks hold.
  on('tool.run', { tool: /^gaffer__/ }, async ($, e, next) => {
    const { tool, tool_use_id: id, agentId, requestMeta, ...args } = e
    const operation = tool.slice(PREFIX.length)
    if (!CREW_TOOLS.some(({ name }) => name === operation)) return next(e)
    const client = clientOf($)
    return answer(client, await sessions.get(client), { operation, args, id }, next.signal)
  })
}

function infoOf({ name, readOnly, ...rest }: ToolListing): ToolInfo {
  const traits = readOnly ? ({ isReadOnly: true, isConcurrencySafe: true } as const) : {}
  // Deferred, a tool costs the model's context only its name until it is wanted.
  return { ...rest, ...traits, name: PREFIX + name, mcp: false, isDeferred: true }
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
