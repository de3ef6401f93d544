import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { shortHash } from '../core/hash.ts'
import type { Locations } from '../core/locations.ts'
import { entriesOf, readText, writeAtomically } from '../system/files.ts'
import type { Alert } from './alerts.ts'

const FORMAT = 1
const RECENT_PROJECTS = 3

/** All that is kept of one worker in one project. */
export interface SavedWorker<Data = unknown> {
  root: string
  runs: number
  failures: number
  lastRun: { at: number; ms: number; error?: string }
  /** Of the last run that succeeded. */
  output?: { at: number; data: Data }
  alerts: Alert[]
}

function projectsFolder({ state }: Locations): string {
  return join(state, 'workers', 'projects')
}

/** Holds `NAME.json`, `NAME.lock` and `NAME.scan` for each worker. `root` is a real path. */
export function outputFolder(locations: Locations, root: string): string {
  return join(projectsFolder(locations), shortHash(root))
}

export function readSaved<Data>(locations: Locations, root: string, name: string): SavedWorker<Data> | undefined {
  return readVersioned(join(outputFolder(locations, root), `${name}.json`))
}

export function writeSaved(locations: Locations, name: string, saved: SavedWorker): void {
  writeVersioned(join(outputFolder(locations, saved.root), `${name}.json`), saved)
}

/** The projects that have saved output, the latest first. `root` is absent when none of it can be read. */
export function savedProjects(locations: Locations, limit?: number): { root?: string; folder: string }[] {
  return entriesOf(projectsFolder(locations))
    .map(({ name }) => join(projectsFolder(locations), name))
    .map((folder) => ({ folder, at: statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .slice(0, limit)
    .map(({ folder }) => ({ folder, root: rootSavedIn(folder) }))
}

/** The few projects that workers last ran in, for a status when no window is open. */
export function recentRoots(locations: Locations): string[] {
  return savedProjects(locations, RECENT_PROJECTS).flatMap(({ root }) => (root && existsSync(root) ? [root] : []))
}

function rootSavedIn(folder: string): string | undefined {
  for (const { name } of entriesOf(folder)) {
    const root = name.endsWith('.json') && readVersioned<SavedWorker>(join(folder, name))?.root
    if (root) return root
  }
  return undefined
}

/** A damaged file, or one of another format, counts as missing: a run makes it again. */
export function readVersioned<T>(path: string): T | undefined {
  try {
    const parsed = JSON.parse(readText(path) ?? '')
    return parsed.format === FORMAT ? parsed : undefined
  } catch {
    return undefined
  }
}

export function writeVersioned(path: string, content: object): void {
  writeAtomically(path, JSON.stringify({ format: FORMAT, ...content }))
}
