import { existsSync } from 'node:fs'
import type { Locations } from '../../core/locations.ts'
import { plural } from '../../core/text.ts'
import type { FeatureStatus } from '../../runtime/feature.ts'
import type { Digest } from '../bus/presence.ts'
import { databasePath } from './binding.ts'
import type { Machine } from './machine.ts'
import { within } from './pacing.ts'

const OVERVIEW_MS = 1500

/** For `gaffer status`, the doctor and the dashboard. It holds nobody's mail. */
export type CrewStatus = FeatureStatus & Digest & { endpoint: string }

export const NO_CREW: Digest = { windows: [], unfinished_tasks: 0, tasks: [], locks: [], activity: [] }

export async function statusOf(machine: Machine, locations: Locations): Promise<CrewStatus> {
  machine.roster.closeTheGone()
  const endpoint = machine.membership?.endpoint ?? 'local'
  const hasBus = machine.isWanted || machine.membership || machine.problem || existsSync(databasePath(locations))
  if (!hasBus) return { ...NO_CREW, endpoint, summary: 'No second window yet' }

  const knownProblem = (): string | undefined => machine.problem ?? machine.crew?.problem
  const overview = knownProblem()
    ? undefined
    : await within(OVERVIEW_MS, async (late) =>
        (await machine.currentCrew()).connection.asAgent('get_overview', {}, late),
      )
  if (!overview) {
    const problem = knownProblem() ?? `The crew (${endpoint}) does not answer.`
    const fix = machine.membership
      ? 'Check the server and the token; `gaffer crew join` takes a new one.'
      : "See the daemon's log."
    return { ...NO_CREW, endpoint, summary: problem, problems: [{ problem, fix }] }
  }
  const counts = [
    plural(overview.windows.filter(({ you }) => !you).length, 'window'),
    plural(overview.unfinished_tasks, 'task'),
    plural(overview.locks.length, 'lock'),
  ]
  return { ...overview, endpoint, summary: `${counts.join(', ')} (${endpoint})` }
}
