import type { Decision } from './verdict.ts'

/** From the smallest model to the largest. */
export const TIERS = ['haiku', 'sonnet', 'opus', 'fable'] as const
export type Tier = (typeof TIERS)[number]

/** `tier` and `model` are both absent when the conversation's own model stands. */
export interface ModelChoice extends Omit<Decision, 'verdict'> {
  tier?: Tier
  model?: string
}
