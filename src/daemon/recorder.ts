import type { AgentEvent } from '../core/events.ts'
import type { Decision } from '../core/verdict.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { Opinion } from '../hooks/executor.ts'
import { subjectOf } from '../runtime/answers.ts'
import { judgementMasker } from '../secrets/mask.ts'
import { describeEffect } from '../shell/effects.ts'
import type { Journal, NewEntry } from '../store/journal.ts'
import type { Window } from './window.ts'

export interface Decided {
  id: string
  at: number
  decision: Decision
  source: string
  place: NewEntry['place']
  judgement?: Judgement
  opinions?: Opinion[]
  heldMs?: number
}

/** Every command goes into the journal. Of the rest, only what Gaffer had an opinion on. */
export function record(journal: Journal, window: Window, event: AgentEvent, decided: Decided): void {
  const isCommand = event.name === 'PreToolUse' && event.tool.name === 'Bash'
  if (isCommand || decided.decision.verdict !== 'pass') journal.record(() => entryOf(window, event, decided))
}

function entryOf(window: Window, event: AgentEvent, decided: Decided): NewEntry {
  const { id, at, decision, source, place, judgement, opinions = [], heldMs = 0 } = decided
  const subject = 'tool' in event ? subjectOf(event.tool) : 'message' in event ? event.message : window.prompt
  // The journal masks what it can recognise, which a secret taken out of its command no longer is.
  const mask = judgementMasker(subject, judgement)
  const parts = (judgement?.parts ?? []).map(({ argv, verdict, reason, effects }) => {
    return { text: mask(argv.join(' ')), verdict, reason: mask(reason), effects: effects.map(describeEffect).map(mask) }
  })
  return {
    id,
    at,
    conversation: window.id,
    host: window.host,
    root: window.root,
    cwd: event.cwd,
    mode: event.mode ?? null,
    event: event.name,
    tool: 'tool' in event ? event.tool.name : null,
    subject,
    verdict: decision.verdict,
    source,
    line: mask(decision.line),
    ms: decision.ms,
    held_ms: heldMs,
    place,
    explanation: { parts, opinions: opinions.map((opinion) => ({ ...opinion, reason: mask(opinion.reason) })) },
  }
}
