import { remember } from '../core/bounded.ts'
import type { AgentEvent } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import { judgeCall } from '../guard/judge.ts'
import type { Judgement, Situation } from '../guard/judgement.ts'
import { findSetup, type Setup } from '../guard/setup.ts'
import { nodeFacts } from '../system/facts.ts'
import { realFolder } from '../system/files.ts'
import { packageRoot } from '../system/installation.ts'

const installation = packageRoot()

/** To follow the links to the project and in Gaffer's own folders takes longer than a verdict, so a burst does it once. */
const PLACES_HOLD_MS = 1000
const MAX_PROJECTS = 256
const known = new Map<string, { at: number; locations: Locations; found: Promise<Places> }>()

type Places = Setup & { root: string }

function placesOf(root: string, locations: Locations): Promise<Places> {
  const earlier = known.get(root)
  if (earlier?.locations === locations && Date.now() - earlier.at < PLACES_HOLD_MS) return earlier.found
  const found = findSetup(locations, installation, nodeFacts).then((setup) => ({ root: realFolder(root), ...setup }))
  remember(known, root, { at: Date.now(), locations, found }, MAX_PROJECTS)
  return found
}

/** The guard's judgement of a host's call, by this machine's disk. */
export async function judgeEvent(
  { tool, cwd, mode, hostRules, directories }: AgentEvent<'PreToolUse'>,
  { root, locations, rules, created }: Pick<Situation, 'root' | 'locations' | 'rules' | 'created'>,
): Promise<Judgement> {
  const situation = { cwd, mode, hostRules, directories, rules, created, ...(await placesOf(root, locations)) }
  return judgeCall(tool, situation, nodeFacts)
}
