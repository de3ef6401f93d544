import type { Question } from '../core/judge.ts'
import type { Tier } from '../core/tier.ts'

const criteria: Record<Tier, string> = {
  haiku: 'A lookup, a short explanation, running a known command, or a mechanical edit that is spelled out in full.',
  sonnet: 'An ordinary, well-specified change: a small feature, tests, or a bug whose place is known.',
  opus: 'Work that needs judgement: a bug of unknown cause, a change across many files, design, review, or security.',
  fable: 'The hardest work: long, open-ended or research-like problems on which strong engineers often fail.',
}

export const TIER_QUESTION = {
  type: 'choice',
  instructions:
    'A coding agent has been given this task. Which is the smallest model that will do it well at the first try?',
  criteria,
} as const satisfies Question
