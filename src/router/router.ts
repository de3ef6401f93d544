import { setTimeout as sleep } from 'node:timers/promises'
import type { Config } from '../config/schema.ts'
import { remember } from '../core/bounded.ts'
import type { Conversation } from '../core/events.ts'
import type { Judge } from '../core/judge.ts'
import { clip, messageOf } from '../core/text.ts'
import type { Tier } from '../core/tier.ts'
import { plainConversation } from '../hooks/raise.ts'
import { lineOf, newDecisionId } from '../runtime/answers.ts'
import type { Runtime } from '../runtime/feature.ts'
import { maskSecrets } from '../secrets/mask.ts'
import type { Routes } from '../store/routes.ts'
import { type Standing, savingOf, tierOf } from './costs.ts'
import { pickFor, pickUnasked, type TierPick } from './policy.ts'
import { TIER_QUESTION } from './question.ts'
import { ROUTE_DEADLINE_MS, type RouteReply, type RouteReport, type RouteRequest } from './wire.ts'

/** What the workers have learned of a project. */
export interface ProjectKnowledge {
  projectSize(root: string): { files: number } | undefined
  routeFailed(root: string, prompt: string): Tier | undefined
}

const ROUTER = 'Router'
const MAX_OPEN_ROUTES = 1000
const MAX_TASK_CHARS = 6000

/** Chooses each turn's model, and books what came of it. */
export class Router {
  readonly #runtime: Runtime
  readonly #judge: Judge
  readonly #knowledge: ProjectKnowledge
  readonly #routes: Routes
  readonly #open = new Map<string, Standing>()

  constructor(runtime: Runtime, judge: Judge, knowledge: ProjectKnowledge, routes: Routes) {
    this.#runtime = runtime
    this.#judge = judge
    this.#knowledge = knowledge
    this.#routes = routes
  }

  get isOn(): boolean {
    return this.#config.enabled && this.#judge.ready
  }

  async route(request: RouteRequest): Promise<RouteReply> {
    const started = performance.now()
    const live = this.#runtime.conversations.get(request.conversation)
    const own = tierOf(request.ownModel, this.#config)
    if (!this.isOn || !live || !own) {
      const why = own ? 'It is off.' : `${request.ownModel} belongs to no tier, so it stands.`
      return { line: lineOf(ROUTER, why), ms: performance.now() - started, session_usd: live?.usd ?? 0 }
    }

    const conversation = plainConversation(live)
    const { root } = conversation
    const { kind, prompt, lastModel = request.ownModel, cache } = request
    const standing = { own, current: tierOf(lastModel, this.#config) ?? own, cache }
    const { tier, why, usd } = await this.#pick(request, conversation, standing)

    const id = newDecisionId()
    const line = lineOf(ROUTER, `${tier} for this ${kind === 'prompt' ? 'turn' : kind}: ${why}.`)
    const move = tier === own ? {} : { tier, model: this.#config[tier].model }
    const choice = { ...move, line, ms: performance.now() - started, session_usd: live.usd }
    remember(this.#open, id, standing, MAX_OPEN_ROUTES)
    setImmediate(() => {
      this.#book(() => this.#routes.add({ id, at: Date.now(), root, kind, prompt, own, tier, line, saved_usd: -usd }))
      void this.#runtime.executor.execute('PostRoute', { conversation, root, task: { prompt }, choice })
    })
    return { id, ...choice }
  }

  settle({ id, outcome, steps }: RouteReport): void {
    const standing = this.#open.get(id)
    this.#open.delete(id)
    if (standing) this.#book(() => this.#routes.settle(id, outcome, savingOf(steps, standing, this.#config)))
  }

  get #config(): Config['router'] {
    return this.#runtime.settings.for().config.router
  }

  /** The user's hooks speak first, since one may want to keep a prompt on the machine. */
  async #pick(
    request: RouteRequest,
    conversation: Conversation,
    standing: Standing,
  ): Promise<TierPick & { usd: number }> {
    const deadline = performance.now() + ROUTE_DEADLINE_MS
    const { root } = conversation
    const { prompt } = request
    const stay = (why: string): TierPick & { usd: number } => ({ tier: standing.own, why, usd: 0 })

    const hooks = this.#runtime.executor.execute('PreRoute', { conversation, root, task: { prompt } })
    const heard = await Promise.race([hooks, sleep(ROUTE_DEADLINE_MS, undefined, { ref: false })])
    if (!heard?.success)
      return stay(`a hook ${heard?.source ? `(${heard.source}) ` : ''}kept the turn from being routed`)
    const unasked = pickUnasked(request, standing)
    if (unasked) return { ...unasked, usd: 0 }

    const ruling = await this.#judge.ask({
      purpose: 'router',
      conversation: conversation.id,
      state: {
        task: clip(maskSecrets(prompt), MAX_TASK_CHARS),
        project_files: this.#knowledge.projectSize(root)?.files,
      },
      questions: { tier: TIER_QUESTION },
      deadlineMs: Math.max(1, Math.floor(deadline - performance.now())),
    })
    if (!ruling.ok) return stay(ruling.why)
    const limits = {
      tiers: this.#config,
      ceiling: this.#config.ceiling,
      failed: this.#knowledge.routeFailed(root, prompt),
    }
    return { ...pickFor(ruling.answers.tier, standing, limits), usd: ruling.usd }
  }

  #book(write: () => void): void {
    try {
      write()
    } catch (error) {
      this.#runtime.log(`A route could not be recorded: ${messageOf(error)}`)
    }
  }
}
