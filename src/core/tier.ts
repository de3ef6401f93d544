import type { Decision } from './verdict.ts'

/** From the smallest model to the largest. */
export const TIERS = ['haiku', 'sonnet', 'opus', 'fable'] as const
export type Tier = (typeof TIERS)[number]

/** `tier` and `model` are both absent when the conversation's own model stands. */
export interface ModelChoice extends Omit<Decision, 'verdict'> {
  tier?: Tier
  model?: string
}

export function rankOf(tier: Tier): number {
  return TIERS.indexOf(tier)
}

/** The tier that a model's id or alias names, or that some text mentions. */
export function tierNamedIn(text: string): Tier | undefined {
  return /(?<![a-z])(haiku|sonnet|opus|fable)(?![a-z])/.exec(text.toLowerCase())?.[0] as Tier | undefined
}
