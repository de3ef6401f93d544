import type { PreToolUseResult } from 'claude-code'
import { remember } from '../../../core/bounded.ts'
import type { AgentEvent } from '../../../core/events.ts'
import type { Subscription } from '../../../core/subscription.ts'
import { printable } from '../../../core/text.ts'
import { strictest, type Verdict } from '../../../core/verdict.ts'
import { judgeCall } from '../../../guard/judge.ts'
import type { Judgement } from '../../../guard/judgement.ts'
import { isUnwatched, subjectOf } from '../../../runtime/answers.ts'
import { MAX_OPEN_CALLS, type Reply } from '../../../runtime/wire.ts'
import { decideLocally, listenersOf, patienceFor } from '../../local-decision.ts'
import type { Client } from './client.ts'
import type { Session } from './session.ts'

type CallEvent = AgentEvent<'PreToolUse'>

export interface Judged {
  event: CallEvent
  judgement: Judgement
  problems: readonly string[]
  ms: number
}

/**
 * Answers PreToolUse. `others` is the answer of the user's other hooks, which run while the guard judges.
 * If they rewrite the call, it is their version that will run, so that is judged in its turn.
 */
export async function answerCall(
  client: Client,
  session: Session,
  first: Judged,
  others: Promise<PreToolUseResult>,
  signal: AbortSignal,
): Promise<PreToolUseResult> {
  const { event } = first
  const theirs = await others
  const rewritten = theirs.updatedInput && { ...event, tool: { ...event.tool, input: theirs.updatedInput } }
  const judged = rewritten ? await judge(client, session, rewritten) : first

  const ours = await decide(client, session, judged, theirs.deny !== undefined, signal)
  const call = session.calls.get(event.tool.id)
  if (call) call.decisionId = ours.id
  const isWorthShowing = !signal.aborted && (event.tool.name === 'Bash' || ours.verdict !== 'pass')
  if (isWorthShowing) session.display.count(subjectOf(judged.event.tool), ours)
  return combine(ours, theirs)
}

export async function judge(client: Client, session: Session, event: CallEvent): Promise<Judged> {
  const [problems, setup] = await Promise.all([session.refresh(client), session.setup])
  const started = performance.now()
  const { conversation, created, snapshot } = session
  const { cwd, mode, hostRules, directories } = event
  const situation = {
    cwd,
    mode,
    hostRules,
    directories,
    root: conversation.root,
    ...setup,
    created,
    rules: snapshot?.rules ?? [],
  }
  const judgement = await judgeCall(event.tool, situation, client.facts)
  return { event, judgement, problems, ms: performance.now() - started }
}

async function decide(
  client: Client,
  session: Session,
  judged: Judged,
  isRefused: boolean,
  signal: AbortSignal,
): Promise<Reply> {
  const { event, judgement, problems, ms } = judged
  const { conversation, display } = session
  const listeners = listenersOf(session.snapshot, event, judgement)
  // Only the daemon knows whether the user has approved a call that was refused before.
  const mayBeApproved = judgement.verdict === 'ask' && isUnwatched(conversation, event)
  const isWanted = !isRefused && (listeners.length > 0 || mayBeApproved)
  const willRun = judgement.verdict === 'allow' || judgement.verdict === 'pass'
  const hasTicket =
    isWanted && willRun && !signal.aborted && session.link.isUp && session.ticket.useFor(event.tool.id, listeners)
  remember(session.calls, event.tool.id, { judgement, isAwaited: isWanted }, MAX_OPEN_CALLS)

  const reply = isWanted && !hasTicket ? await consult(client, session, judged, listeners, signal) : undefined
  // The daemon has closed a call that it refused.
  if (reply?.verdict === 'deny') session.calls.delete(event.tool.id)
  if (reply) return reply

  const { id, verdict, line } = decideLocally({ conversation, event, judgement, problems, missed: listeners })
  const decision = { verdict, line, ms, session_usd: display.usd }
  const reported = hasTicket ? { ...event, ticketUsedAt: Date.now() } : event
  if (!signal.aborted) session.report(reported, { decided: { id, decision, judgement } })
  return { id, ...decision }
}

/** Asks again for as long as the answer is `hold`. The waiting is done in the daemon, so the hook's clock stands still. */
async function consult(
  client: Client,
  session: Session,
  { event, judgement }: Judged,
  listeners: Subscription[],
  signal: AbortSignal,
): Promise<Reply | undefined> {
  const question = { event, judged: { judgement, stamp: session.snapshot?.stamp ?? '' } }
  const ask = (): Promise<Reply | undefined> => session.ask(client, question, patienceFor(listeners))
  let reply = await ask()
  while (reply?.verdict === 'hold' && !signal.aborted) {
    session.display.tellOnce(reply.line, event.tool.id)
    session.display.note(event.tool.id, reply.line)
    reply = await ask()
    // Without a second try, a restart of the daemon would start every waiting command at once.
    if (!reply && !signal.aborted && (await session.link.ready())) reply = await ask()
  }
  session.display.note(event.tool.id)
  return reply?.verdict === 'hold' ? undefined : reply
}

function combine(ours: Reply, { allow, ask, deny, ...rest }: PreToolUseResult): PreToolUseResult {
  const theirVerdict: Verdict = deny !== undefined ? 'deny' : ask !== undefined ? 'ask' : allow ? 'allow' : 'pass'
  // Their allow was for the arguments that they saw.
  const theirs = { verdict: theirVerdict === 'allow' && ours.input ? 'pass' : theirVerdict, line: deny ?? ask ?? '' }
  const { verdict, line } = strictest([theirs, { verdict: ours.verdict, line: printable(ours.line) }]) ?? theirs

  if (ours.input) rest.updatedInput = ours.input
  if (ours.context) rest.additionalContext = [...(rest.additionalContext ?? []), ...ours.context]
  if (verdict === 'deny') return { ...rest, deny: line }
  if (verdict === 'ask') return { ...rest, ask: line }
  return verdict === 'allow' ? { ...rest, allow: true } : rest
}
