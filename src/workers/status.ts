import type { WorkersConfig } from '../config/sections/workers.ts'
import type { Locations } from '../core/locations.ts'
import { oneLine, plural } from '../core/text.ts'
import type { FeatureStatus } from '../runtime/feature.ts'
import { realFolder } from '../system/files.ts'
import { type Alert, statusLineOf } from './alerts.ts'
import { configOf, WORKER_NAMES } from './configs.ts'
import { readSaved, type SavedWorker } from './saved.ts'
import type { Finding, Report } from './worker.ts'

const ERROR_WIDTH = 300

export interface WorkerStatus {
  name: string
  enabled: boolean
  state: Report['state'] | 'failed' | 'not run'
  summary: string
  /** When it last ran, and for how long. */
  at?: number
  ms?: number
  runs: number
  failures: number
  alerts: Alert[]
  findings: Finding[]
}

export interface ProjectStatus {
  root: string
  workers: WorkerStatus[]
}

export interface WorkersStatus extends FeatureStatus {
  projects: ProjectStatus[]
}

export function statusOfWorker(name: string, enabled: boolean, saved: SavedWorker | undefined): WorkerStatus {
  if (!saved) {
    const summary = enabled ? 'Has not run yet.' : 'Is off, and has not run.'
    return { name, enabled, state: 'not run', summary, runs: 0, failures: 0, alerts: [], findings: [] }
  }
  const { runs, failures, lastRun, output, alerts } = saved
  const { state = 'ok', summary = 'Ran.', findings = [] } = (output?.data ?? {}) as Partial<Report>
  const verdict =
    lastRun.error === undefined
      ? { state, summary }
      : { state: 'failed' as const, summary: oneLine(lastRun.error, ERROR_WIDTH) }
  return { name, enabled, ...verdict, at: lastRun.at, ms: lastRun.ms, runs, failures, alerts, findings }
}

/** What the built-in workers last saved about a project. It needs no daemon. */
export function readProjectStatus(locations: Locations, folder: string, config: WorkersConfig): ProjectStatus {
  const root = realFolder(folder)
  const workers = WORKER_NAMES.map((name) => {
    return statusOfWorker(name, configOf(name, config).enabled, readSaved(locations, root, name))
  })
  return { root, workers }
}

/** The workers' part of `gaffer status`, `gaffer doctor` and the dashboard. */
export function summarise(projects: ProjectStatus[]): WorkersStatus {
  const problems = projects.flatMap(({ root, workers }) =>
    workers
      .filter(({ enabled, state }) => enabled && state === 'failed')
      .map(({ name, summary }) => ({
        problem: `The ${name} worker failed in ${root}: ${summary}`,
        fix: `Run \`gaffer workers run ${name}\` there to try again.`,
      })),
  )
  const enabled = projects.flatMap(({ workers }) => workers.filter((worker) => worker.enabled))
  const ran = enabled.filter(({ state }) => state !== 'not run' && state !== 'failed')
  const counted = `${ran.length} of ${enabled.length} have reported on ${plural(projects.length, 'project')}`
  const parts = [counted, problems.length > 0 && `${problems.length} failed`, statusLineFor(enabled)]
  const idle = projects.length === 0 ? 'none has run yet' : 'off'
  return { summary: enabled.length === 0 ? idle : parts.filter(Boolean).join(' · '), problems, projects }
}

export function statusLineFor(workers: WorkerStatus[]): string | undefined {
  return statusLineOf(workers.flatMap(({ enabled, alerts }) => (enabled ? alerts : [])))
}
