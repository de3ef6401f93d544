import type { AgentEvent } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import { judgeCall } from '../guard/judge.ts'
import type { Judgement, Situation } from '../guard/judgement.ts'
import { findSetup } from '../guard/setup.ts'
import { nodeFacts } from '../system/facts.ts'
import { realFolder } from '../system/files.ts'
import { packageRoot } from '../system/installation.ts'

const installation = packageRoot()

/** To follow the links in Gaffer's own folders takes longer than most verdicts do, so a burst of calls does it once. */
const SETUP_HOLDS_MS = 1000
const setups = new WeakMap<Locations, { at: number; found: ReturnType<typeof findSetup> }>()

function setupOf(locations: Locations): ReturnType<typeof findSetup> {
  const known = setups.get(locations)
  if (known && Date.now() - known.at < SETUP_HOLDS_MS) return known.found
  const found = findSetup(locations, installation, nodeFacts)
  setups.set(locations, { at: Date.now(), found })
  return found
}

/** The guard's judgement of a host's call, by this machine's disk. */
export async function judgeEvent(
  { tool, cwd, mode, hostRules, directories }: AgentEvent<'PreToolUse'>,
  { root, locations, ...rest }: Pick<Situation, 'root' | 'locations' | 'rules' | 'created'>,
): Promise<Judgement> {
  const place = { cwd, root: realFolder(root), ...(await setupOf(locations)) }
  return judgeCall(tool, { ...place, ...rest, mode, hostRules, directories }, nodeFacts)
}
