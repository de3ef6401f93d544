import { existsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { WorkersConfig } from '../../config/sections/workers.ts'
import { snapshotPath } from '../../core/locations.ts'
import { DAY, HOUR, MB } from '../../core/units.ts'
import { groupBy, type Job } from '../jobs/job.ts'
import { outputFolder, savedProjects } from '../saved.ts'
import { bytesOf, type StoredFile } from './usage.ts'

/** What `writeAtomically` leaves behind when its process is killed. */
const DRAFT = /\.\d+-\w+\.tmp$/
const LOG = /\.log(?:\.\d+)?$/
/** The daemon holds this open, and caps it itself. */
const LIVE_LOG = 'daemon.log'

export interface Removal {
  path: string
  bytes: number
  why: string
}

/** Only files that Gaffer can make again are ever named: never a database, a baseline or a file it doesn't know. */
export function planRemovals({ root, locations }: Job, files: StoredFile[], limits: WorkersConfig['cache']): Removal[] {
  const { max_age_days, max_mb } = limits
  const isOlder = (ms: number) => (file: StoredFile) => Date.now() - file.changedAt > ms
  const isOld = isOlder(max_age_days * DAY)
  const aged = `unused for over ${max_age_days} days`
  const removals: Removal[] = []
  const left = new Set(files)
  const remove = (path: string, contents: StoredFile[], why: string): void => {
    const taken = contents.filter((file) => left.delete(file))
    if (taken.length > 0) removals.push({ path, bytes: bytesOf(taken), why })
  }

  const inFolder = groupBy(files, ({ path }) => dirname(path))
  const inUse = new Set([snapshotPath(locations, root)])
  for (const project of savedProjects(locations).filter(({ folder }) => folder !== outputFolder(locations, root))) {
    const contents = inFolder.get(project.folder) ?? []
    if (project.root && !existsSync(project.root)) remove(project.folder, contents, `${project.root} is gone`)
    else if (contents.every(isOld)) remove(project.folder, contents, aged)
    else if (project.root) inUse.add(snapshotPath(locations, project.root))
  }

  const snapshots = dirname(snapshotPath(locations, root))
  for (const file of files) {
    const { path } = file
    const expires = dirname(path) === snapshots ? !inUse.has(path) : LOG.test(path) && basename(path) !== LIVE_LOG
    if (DRAFT.test(path) && isOlder(HOUR)(file)) remove(path, [file], 'left by an interrupted write')
    else if (expires && isOld(file)) remove(path, [file], aged)
  }

  let excess = bytesOf([...left]) - max_mb * MB
  const scans = [...left].filter(({ path }) => path.endsWith('.scan')).sort((a, b) => a.changedAt - b.changedAt)
  for (const scan of scans) {
    if (excess > 0) remove(scan.path, [scan], `over the cap of ${max_mb} MB`)
    excess -= scan.bytes
  }
  return removals
}
