import type { ModelChoice } from '../core/tier.ts'
import type { RouteOutcome } from '../store/routes.ts'

export const ROUTE_DEADLINE_MS = 600

/** A routed turn goes back to the user's own model after this many tool calls in a row have failed. */
export const MAX_FAILURES_IN_A_ROW = 3

export interface PromptCache {
  /** The size of the conversation. Absent before the model's first answer. */
  tokens?: number
  isWarm: boolean
  lastsAnHour: boolean
}

/** The body of `POST /route`. */
export interface RouteRequest {
  conversation: string
  kind: 'prompt' | 'subagent'
  prompt: string
  /** False for a turn that a notification, a schedule or another agent began. */
  typed: boolean
  ownModel: string
  /** The model that gave the conversation's last answer, and so holds its cache. */
  lastModel?: string
  cache: PromptCache
}

export interface RouteReply extends ModelChoice {
  /** Names the route when its outcome is reported. Absent when the router did not consider the turn. */
  id?: string
}

/** One request to a model, in tokens. */
export interface Step {
  model: string
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

/** The body of `POST /route-outcome`. */
export interface RouteReport {
  id: string
  outcome: RouteOutcome
  steps: Step[]
}
