import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { loadSettings } from '../config/load.ts'
import type { WorkersConfig } from '../config/sections/workers.ts'
import { statOf } from '../config/sources.ts'
import type { Locations } from '../core/locations.ts'
import { printable } from '../core/text.ts'
import { askDaemon } from '../daemon/client.ts'
import { realFolder } from '../system/files.ts'
import { userLocations } from '../system/installation.ts'
import { registerBuiltins } from '../workers/builtins.ts'
import { WORKER_NAMES, type WorkerName } from '../workers/configs.ts'
import type { RunFlags } from '../workers/isolate.ts'
import { WorkerManager } from '../workers/manager.ts'
import { isProjectFolder } from '../workers/project/scope.ts'
import { outputFolder, readSaved } from '../workers/saved.ts'
import { readProjectStatus, statusOfWorker } from '../workers/status.ts'
import type { Report, WorkerResult } from '../workers/worker.ts'
import { type ReportOptions, report, table } from './output.ts'

export interface WorkersOptions extends ReportOptions, RunFlags {
  project?: string
}

const MINUTES_PER_UNIT = { d: 24 * 60, h: 60, min: 1 }

export function list(options: WorkersOptions): void {
  const { locations, root, config } = open(options)
  report(options, readProjectStatus(locations, root, config), ({ workers }) => {
    const rows = workers.map(({ name, enabled, state, at, summary }) => {
      return [name, enabled ? state : 'off', at ? ago(at) : '', summary]
    })
    return `${root}\n${table(rows)}`
  })
}

export function show(name: string, options: WorkersOptions): void {
  const { locations, root, config } = open(options)
  const saved = readSaved<Report>(locations, root, known(name))
  const status = statusOfWorker(name, config.enabled && config[known(name)].enabled, saved)
  report(options, { root, ...status, data: saved?.output?.data }, () => {
    const failure = status.state === 'failed' ? [`The last run failed: ${status.summary}`] : []
    const output = saved?.output ? [`As of ${ago(saved.output.at)}: ${describe(saved.output.data)}`] : []
    return [...failure, ...output].join('\n') || status.summary
  })
}

/** With no name it runs all that are enabled. */
export async function run(name: string | undefined, options: WorkersOptions): Promise<void> {
  const { dryRun, baseline } = options
  if (dryRun && name !== 'cache') throw new Error('--dry-run is for the cache worker.')
  if (baseline && name !== 'security') throw new Error('--baseline is for the security worker.')
  const { locations, root, config } = open(options)
  const manager = new WorkerManager(root, { locations })
  // `workers.enabled` is about the background.
  registerBuiltins(manager, { ...config, enabled: true }, { dryRun, baseline })

  const results = name === undefined ? await manager.runAll() : [await manager.runWorker(known(name))]
  if (results.some(({ success }) => !success)) process.exitCode = 1
  report(options, name === undefined ? results : results[0], () => results.map(describeResult).join('\n\n'))
  for (const { worker } of results) {
    // The output is saved, so a daemon that doesn't answer only shows it later.
    await askDaemon(locations, 'worker-ran', { root, name: worker }).catch(() => undefined)
  }
}

function open({ project }: WorkersOptions): { locations: Locations; root: string; config: WorkersConfig } {
  const locations = userLocations()
  if (project !== undefined && !statOf(project)?.isDirectory()) throw new Error(`There is no folder ${project}.`)
  const root = project === undefined ? nearestWorkedOn(locations) : realFolder(resolve(project))
  const { config, problems } = loadSettings(locations, root)
  for (const problem of problems) console.error(`gaffer: ${printable(problem)}`)
  return { locations, root, config: config.workers }
}

/** The nearest folder that workers have seen or that tops a repository, or else the current one. */
function nearestWorkedOn(locations: Locations): string {
  const start = realFolder(resolve())
  for (let folder = start; isProjectFolder(folder, locations); folder = dirname(folder)) {
    if (existsSync(outputFolder(locations, folder)) || existsSync(join(folder, '.git'))) return folder
  }
  return start
}

function known(name: string): WorkerName {
  const found = WORKER_NAMES.find((candidate) => candidate === name)
  if (!found) throw new Error(`There is no worker named "${name}". The workers are ${WORKER_NAMES.join(', ')}.`)
  return found
}

function describeResult({ worker, success, data, error }: WorkerResult): string {
  return success ? `${worker}: ${describe(data as Report)}` : `${worker} failed: ${error}`
}

function describe({ summary, findings, details }: Report): string {
  const places = findings.map(({ file, line, message }) => `${file}${line ? `:${line}` : ''}: ${message}`)
  return [summary, ...[...places, ...details].map((line) => line && `  ${line}`)].join('\n')
}

function ago(time: number): string {
  const minutes = (Date.now() - time) / 60_000
  const [unit, size] = Object.entries(MINUTES_PER_UNIT).find(([, size]) => minutes >= size) ?? []
  return size ? `${Math.floor(minutes / size)} ${unit} ago` : 'just now'
}
