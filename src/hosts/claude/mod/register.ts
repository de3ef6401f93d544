import type { On } from 'claude-code'
import { type HostEvent, ROLES } from '../../../core/events.ts'
import type { Payload } from '../../payload.ts'
import { toEvent } from '../translate.ts'
import { clientOf } from './client.ts'
import { serveCrewTools } from './crew.ts'
import { combineResults, forward } from './host-events.ts'
import { judgeCalls } from './judge-calls.ts'
import { routeModels } from './router.ts'
import { Sessions } from './sessions.ts'

/** Claude Code skips a hook that fails and runs the rest, so a fault of ours leaves the client as it would have been. */
export function register(on: On): void {
  const sessions = new Sessions()
  followSession(on, sessions)
  followPermissions(on, sessions)
  serveCrewTools(on, sessions)
  judgeCalls(on, sessions)
  forwardEvents(on, sessions)
  routeModels(on, sessions)

  on('command.run', { command: 'gaffer' }, async ($) => {
    const { display } = await sessions.get(clientOf($))
    return { text: display.summary(), isTextDisplayOnly: true }
  })
}

function followSession(on: On, sessions: Sessions): void {
  on('session.start', async ($, e, next) => {
    if (e.isInteractive) void sessions.noteWatcher()
    sessions.get(clientOf($)).catch(() => undefined)
    const [mode, rules] = await Promise.all([
      $.state.get({ plugin: 'engine', key: 'mode' }),
      $.state.get({ plugin: 'engine', key: 'rules' }),
      $.command.register({ name: 'gaffer', description: "Show Gaffer's recent decisions", immediate: true }),
      // Gaffer's settings hooks stand aside in this client, if they are installed too.
      $.process.hookEnv().then(
        ({ CLAUDE_PID }) => $.env.set('GAFFER_MOD_PID', CLAUDE_PID),
        () => undefined,
      ),
    ])
    sessions.permissions.setMode(mode.value)
    sessions.permissions.setRules(rules.value)
    return next(e)
  })

  on('session.attach', (_$, e, next) => {
    void sessions.noteWatcher()
    return next(e)
  })

  on('session.end', async ($, e, next) => {
    const [result] = await Promise.all([next(e), sessions.end(clientOf($))])
    return result
  })
}

function followPermissions(on: On, { permissions }: Sessions): void {
  on('state.set', { plugin: 'engine', key: 'mode' }, (_$, e, next) => {
    permissions.setMode(e.value)
    return next(e)
  })

  on('state.set', { plugin: 'engine', key: 'rules' }, (_$, e, next) => {
    permissions.setRules(e.value)
    return next(e)
  })

  on('agent.spawn', { provider: { plugin: 'engine' } }, async (_$, e, next) => {
    const spawned = await next(e)
    permissions.noteBuiltInAgent(spawned.agentId, e.subagentType)
    return spawned
  })
}

function forwardEvents(on: On, sessions: Sessions): void {
  on('classic.*', async ($, e, next) => {
    const name = next.event.slice('classic.'.length) as HostEvent
    if (name === 'PreToolUse' || !(name in ROLES)) return next(e)
    const payload = e as Payload
    const client = clientOf($)
    const event = toEvent(name, payload)
    sessions.permissions.learnFrom(event)
    const ours = sessions.get(client, String(payload.session_id)).then((session) => forward(client, session, event))
    const [theirs, reply] = await Promise.all([next(e), ours.catch(() => undefined)])
    return reply ? combineResults(name, reply, theirs) : theirs
  })
}
