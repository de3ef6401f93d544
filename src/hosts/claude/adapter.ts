import { resolve } from 'node:path'
import { HOST_EVENTS } from '../../core/events.ts'
import { realFolder } from '../../system/files.ts'
import type { Adapter } from '../adapter.ts'
import { hostPid } from '../host-process.ts'
import { text } from '../payload.ts'
import { renderCall, renderEvent } from './render.ts'
import { permissionsOf } from './settings.ts'
import { toEvent } from './translate.ts'

/** The mod marks its client by pid, since a client started from inside that one inherits the mark. */
export function isHandledByMod(env: NodeJS.ProcessEnv): boolean {
  return env.GAFFER_MOD_PID !== undefined && env.GAFFER_MOD_PID === env.CLAUDE_PID
}

/** A client too old to say is taken to have a person at it. If it has none, it refuses an `ask` by itself. */
export function isAttended(env: NodeJS.ProcessEnv): boolean {
  return env.CLAUDE_CODE_SESSION_ATTENDED !== '0'
}

/** Claude Code through settings hooks. */
export const adapter: Adapter = {
  timeoutMs: 600_000,

  translate({ event: hostName, payload, env, locations }) {
    const name = HOST_EVENTS.find((each) => each === hostName)
    if (!name || isHandledByMod(env)) return undefined
    const event = toEvent(name, payload)
    const root = realFolder(resolve(env.CLAUDE_PROJECT_DIR || event.cwd))
    const canAsk = isAttended(env)
    const pid = Number(env.CLAUDE_PID) || hostPid()
    return {
      conversation: { id: text(payload.session_id), host: 'claude', root, canAsk, pid },
      events: [event.name === 'PreToolUse' ? { ...event, ...permissionsOf(locations.home, env, root) } : event],
      canRewrite: true,
    }
  },

  render({ event }, answer) {
    if (event !== 'PreToolUse') return renderEvent(event, answer)
    return renderCall(answer.verdict === 'pass' ? undefined : answer.verdict, answer)
  },
}
