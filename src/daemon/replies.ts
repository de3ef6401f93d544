import type { Execution, Opinion } from '../hooks/executor.ts'
import { GAFFER, lineOf } from '../runtime/answers.ts'
import type { Reply } from '../runtime/wire.ts'
import type { Window } from './window.ts'

export function winnerOf({ source = GAFFER, verdict, reason = 'No handler had an opinion.' }: Execution): Opinion {
  return { source, verdict, reason }
}

/** Gaffer's own pass, in place of an answer that may not stand. */
export function standAside(reason: string): Opinion {
  return { source: GAFFER, verdict: 'pass', reason }
}

export function replyOf(window: Window, opinion: Opinion, execution: Execution, id: string, ms: number): Reply {
  const { context, input } = execution
  return {
    id,
    verdict: opinion.verdict,
    line: [opinion, ...fellowAsks(opinion, execution)].map(({ source, reason }) => lineOf(source, reason)).join(' '),
    ms,
    session_usd: window.usd,
    context: context.length > 0 ? context : undefined,
    input,
  }
}

/** One yes answers every ask, so the person must see them all. */
function fellowAsks(winner: Opinion, { opinions }: Execution): Opinion[] {
  if (winner.verdict !== 'ask') return []
  return opinions.filter(({ verdict, source }) => verdict === 'ask' && source !== winner.source)
}
