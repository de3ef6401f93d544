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
    line: lineOf(opinion.source, opinion.reason),
    ms,
    session_usd: window.usd,
    context: context.length > 0 ? context : undefined,
    input,
  }
}
