import { resolve } from 'node:path'
import type { AgentEvent } from '../core/events.ts'
import { clip, messageOf, printable } from '../core/text.ts'
import { strictest } from '../core/verdict.ts'
import type { CallOptions } from '../daemon/client.ts'
import { GAFFER, lineOf, newDecisionId } from '../runtime/answers.ts'
import { type Adapter, type Answer, type HookInput, NO_OPINION, type Translation } from './adapter.ts'
import { Line } from './line.ts'

/** Left for starting up and answering before the host gives up. */
const MARGIN_MS = 6000
const MAX_REWRITE_CHARS = 2000
/** Stands in where a payload names no conversation. The guard still has a command to judge. */
const NAMELESS = 'unknown'

/** The host's answer to one run of a hook. Whatever goes wrong, it is a valid one. */
export async function relay(adapter: Adapter, input: HookInput, options: CallOptions = {}): Promise<object> {
  try {
    const translation = adapter.translate(input)
    if (!translation) return adapter.render(input, NO_OPINION)
    const { conversation, events } = translation
    const whole = { ...conversation, id: conversation.id || NAMELESS }
    const line = new Line(input.locations, whole, Date.now() + adapter.timeoutMs - MARGIN_MS, options)
    const answer = await consult(line, { ...translation, events: events.map(complete) })
    return adapter.render(input, { ...answer, line: answer.verdict === 'pass' ? '' : printable(answer.line) })
  } catch (error) {
    console.error(`gaffer: ${printable(messageOf(error))}`)
    return adapter.render(input, NO_OPINION)
  }
}

/** Fills in what a damaged or foreign payload has left out. */
function complete(event: AgentEvent): AgentEvent {
  const cwd = resolve(event.cwd)
  if (!('tool' in event)) return { ...event, cwd }
  return { ...event, cwd, tool: { ...event.tool, id: event.tool.id || newDecisionId() } }
}

async function consult(line: Line, { events, repeated, canRewrite }: Translation): Promise<Answer> {
  const answers: Answer[] = []
  for (const event of events) {
    const answer = await line.decide(event, repeated)
    answers.push(answer.input && !canRewrite ? refuseOriginal(answer) : answer)
  }
  const winner = strictest(answers) ?? NO_OPINION
  if (winner.verdict === 'deny') await line.withdraw()

  // Every refusal is shown, so that the user can approve them all before the next try.
  const lines = answers.filter(({ verdict }) => verdict === winner.verdict).map((answer) => answer.line)
  const context = answers.flatMap((answer) => answer.context ?? [])
  const isPartlyAllowed = winner.verdict === 'allow' && lines.length < answers.length
  return {
    ...winner,
    verdict: isPartlyAllowed ? 'pass' : winner.verdict,
    line: lines.join('\n'),
    context: context.length > 0 ? context : undefined,
  }
}

/** The verdict was for the rewritten call, so the original must not run on the strength of it. */
function refuseOriginal(answer: Answer): Answer {
  if (answer.verdict === 'deny') return answer
  const wanted = clip(JSON.stringify(answer.input), MAX_REWRITE_CHARS)
  const reason = `A hook rewrote this call, which this host can't apply. Make the call again as: ${wanted}`
  return { verdict: 'deny', line: lineOf(GAFFER, reason) }
}
