import { loadSettings } from '../config/load.ts'
import type { AgentEvent, Conversation } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import { judgeEvent } from '../daemon/judge-event.ts'
import type { Answer } from './adapter.ts'
import { decideLocally, listenersOf } from './local-decision.ts'
import { readSavedSnapshot } from './snapshot-file.ts'

const HOOKS_MISSED = "Your hooks can't run without the daemon."

/** The guard's answer, for when the daemon can't be reached. */
export async function decideAlone(
  locations: Locations,
  conversation: Conversation,
  event: AgentEvent<'PreToolUse'>,
): Promise<Answer> {
  const { root } = conversation
  const { rules, problems, hookFiles } = loadSettings(locations, root)
  const judgement = await judgeEvent(event, { root, locations, rules })

  const snapshot = readSavedSnapshot(locations, root)
  const hasHooks = hookFiles.user.length + hookFiles.project.length > 0
  return decideLocally({
    conversation,
    event,
    judgement,
    // The snapshot may be older than a hook, and so can't vouch that none listens.
    problems: hasHooks ? [...problems, HOOKS_MISSED] : problems,
    missed: listenersOf(snapshot, event, judgement),
  })
}
