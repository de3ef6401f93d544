import type { ClassicResult } from 'claude-code'
import { include } from '../../../core/bounded.ts'
import { type AgentEvent, type HostEvent, ROLES } from '../../../core/events.ts'
import { oneLine, printable } from '../../../core/text.ts'
import { MAX_CREATED } from '../../../guard/judgement.ts'
import { goesOn } from '../../../runtime/answers.ts'
import type { Reply } from '../../../runtime/wire.ts'
import { listenersOf, patienceFor } from '../../local-decision.ts'
import { TAKES_CONTEXT } from '../render.ts'
import type { Client } from './client.ts'
import type { OpenCall, Session } from './session.ts'
import { warmUpSoon } from './warm-up.ts'

const HELD_LINE_WIDTH = 240

/** Passes on any event but PreToolUse. It resolves with the daemon's answer only where a handler must be waited for. */
export async function forward(client: Client, session: Session, event: AgentEvent): Promise<Reply | undefined> {
  const call = 'tool' in event ? closeCall(session, event) : undefined
  if (event.name === 'UserPromptSubmit') {
    session.stopBlocks = 0
    warmUpSoon(client, session)
  }
  const isEnding = event.name === 'SessionEnd'
  if (!session.snapshot && !isEnding) await session.learnListeners(client)
  const listeners = listenersOf(session.snapshot, event, call?.judgement)
  if (!isEnding && listeners.some(({ awaited }) => awaited) && (await session.link.ready())) {
    const counted = event.name === 'Stop' ? { ...event, blocks: session.stopBlocks } : event
    const reply = await session.ask(client, { event: counted }, patienceFor(listeners))
    if (event.name === 'Stop' && (reply?.verdict === 'ask' || reply?.verdict === 'deny')) {
      session.stopBlocks++
      // The client shows nothing of a mod's block, and the agent would seem to start again for no reason.
      session.display.tell(`The turn goes on. ${oneLine(reply.line, HELD_LINE_WIDTH)}`)
    }
    return reply
  }
  const isOfConversation = ROLES[event.name] !== 'ignore' && !('tool' in event)
  // A Stop that was not waited for has nothing left to decide.
  if (event.name !== 'Stop' && (isOfConversation || call || listeners.length > 0)) {
    session.report(event, { urgent: isOfConversation || call?.isAwaited, settles: call?.decisionId })
  }
  return undefined
}

function closeCall(session: Session, event: Extract<AgentEvent, { tool: unknown }>): OpenCall | undefined {
  const call = session.calls.get(event.tool.id)
  session.calls.delete(event.tool.id)
  session.ticket.noteEnd(event.tool.id, 'result' in event && goesOn(event.tool, event.result))
  if (call && event.name === 'PostToolUse') include(session.created, call.judgement.creates, MAX_CREATED)
  return call
}

/** Our answer laid over that of the user's other hooks. A block from either stands. */
export function combineResults(name: HostEvent, ours: Reply | undefined, theirs: ClassicResult): ClassicResult {
  const combined = { ...theirs }
  if (ours?.verdict === 'ask' || ours?.verdict === 'deny') {
    const lines = [theirs.block, printable(ours.line), ...(name === 'Stop' ? (ours.context ?? []) : [])]
    combined.block = lines.filter(Boolean).join('\n\n')
  }
  if (ours?.context && TAKES_CONTEXT.includes(name))
    combined.additionalContext = [...(theirs.additionalContext ?? []), ...ours.context]
  return combined
}
