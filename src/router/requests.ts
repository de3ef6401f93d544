import * as z from 'zod/mini'
import type { RouteReport, RouteRequest } from './wire.ts'

const tokens = z.number().check(z.gte(0))

export const routeRequest: z.ZodMiniType<RouteRequest> = z.object({
  conversation: z.string(),
  kind: z.enum(['prompt', 'subagent']),
  prompt: z.string(),
  typed: z.boolean(),
  ownModel: z.string(),
  lastModel: z.optional(z.string()),
  cache: z.object({ tokens: z.optional(tokens), isWarm: z.boolean(), lastsAnHour: z.boolean() }),
})

export const routeReport: z.ZodMiniType<RouteReport> = z.object({
  id: z.string(),
  outcome: z.enum(['answered', 'failed', 'interrupted']),
  steps: z.array(z.object({ model: z.string(), input: tokens, output: tokens, cacheRead: tokens, cacheWrite: tokens })),
})
