import type { On } from 'claude-code'
import { type Client, clientOf } from './client.ts'
import { cacheOf, NO_CACHE, type Question, Routing } from './routing.ts'
import type { Session } from './session.ts'
import type { Sessions } from './sessions.ts'

const TYPED_ORIGINS = ['composer', 'sdk', 'bridge']
/** Any other agent's definition may name a model, which the event does not show and which must stand. */
const ROUTABLE_AGENTS = ['general-purpose', 'Plan']

export function routeModels(on: On, sessions: Sessions): void {
  const routings = new WeakMap<Session, Routing>()
  const routingOf = async (client: Client): Promise<Routing> => {
    const session = await sessions.get(client)
    const routing = routings.get(session) ?? new Routing(session)
    routings.set(session, routing)
    return routing
  }

  on('prompt.submit', async ($, e, next) => {
    const client = clientOf($)
    const routing = await routingOf(client)
    const question = async (): Promise<Question> => {
      const [ownModel, usage] = await Promise.all([$.session.model(), $.session.usage()])
      return {
        kind: 'prompt',
        prompt: e.text,
        typed: TYPED_ORIGINS.includes(e.origin.kind),
        ownModel,
        cache: cacheOf(usage),
      }
    }
    // A slash command may name its own model.
    routing.expect(client, e.command ? undefined : question, { isQueued: e.turnId !== undefined })
    return next(e)
  })

  on('turn.start', async ($, e, next) => {
    if (e.agentId === undefined) {
      const routing = await routingOf(clientOf($))
      routing.begin()
    }
    return next(e)
  })

  on('turn.step', async function* ($, e, next) {
    const routing = await routingOf(clientOf($))
    const model = e.agentId === undefined ? await routing.modelFor(e.model) : e.model
    const result = yield* next(model === e.model ? e : { ...e, model })
    if (result.usage) routing.turnOf(e.agentId)?.noteUsage(result.usage)
    return result
  })

  on('agent.spawn', { fork: false }, async ($, e, next) => {
    if (e.model || e.resume || e.provider.plugin !== 'engine' || !ROUTABLE_AGENTS.includes(e.subagentType))
      return next(e)
    const client = clientOf($)
    const routing = await routingOf(client)
    const turn = routing.ask(client, async () => ({
      kind: 'subagent',
      prompt: e.prompt,
      typed: true,
      ownModel: e.parentModel,
      cache: NO_CACHE,
    }))
    const choice = await turn.choice
    if (choice?.model) (await sessions.get(client)).display.tell(choice.line)
    const spawned = await next(choice?.model ? { ...e, model: choice.model } : e)
    if (spawned.agentId) routing.followAgent(spawned.agentId, turn)
    return spawned
  })

  on('classic.PostToolUse', async ($, e, next) => {
    const routing = await routingOf(clientOf($))
    routing.turnOf(e.agent_id)?.noteToolResult(true)
    return next(e)
  })

  on('classic.PostToolUseFailure', async ($, e, next) => {
    const routing = await routingOf(clientOf($))
    routing.turnOf(e.agent_id)?.noteToolResult(false)
    return next(e)
  })

  on('classic.PostModelSwitch', async ($, e, next) => {
    const routing = await routingOf(clientOf($))
    if (e.source !== 'resume') routing.pin()
    return next(e)
  })

  on('turn.complete', async ($, e, next) => {
    const client = clientOf($)
    void routingOf(client).then((routing) => routing.finish(client, e.reason, e.agentId))
    return next(e)
  })
}
