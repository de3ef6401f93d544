import { rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { loadSettings } from '../../config/load.ts'
import { plural } from '../../core/text.ts'
import { planRemovals, type Removal } from '../cache/plan.ts'
import { type ProjectCache, projectCaches } from '../cache/project-caches.ts'
import { bytesOf, filesBelow } from '../cache/usage.ts'
import { isProjectFolder } from '../project/scope.ts'
import type { Report } from '../worker.ts'
import { type Job, megabytes, reportOf } from './job.ts'

const MAX_LISTED = 100
const SET_ASIDE = /\.corrupt-\d+$/

export interface CacheReport extends Report {
  dry_run: boolean
  /** Of Gaffer's state folder, after the removals. */
  size_mb: number
  freed_mb: number
  /** The first 100 files removed or, in a dry run, to be removed. */
  removed: Pick<Removal, 'path' | 'bytes' | 'why'>[]
  /** These are the project's, and are never touched. */
  project_caches: ProjectCache[]
}

export function cache(job: Job): CacheReport {
  const { root, locations, dryRun = false } = job
  const files = filesBelow(locations.state)
  // These files serve every project, so no project's config has a say.
  const limits = loadSettings(locations).config.workers.cache
  const removals = planRemovals(job, files, limits)
  for (const { path } of dryRun ? [] : removals) rmSync(path, { recursive: true, force: true })

  const corrupt = files
    .filter(({ path }) => SET_ASIDE.test(path))
    .map(({ path, bytes }) => ({
      kind: 'corrupt-database',
      file: path,
      message: `A damaged database of ${megabytes(bytes)} MB was set aside. Delete it when you no longer want it.`,
    }))
  const freed_mb = megabytes(bytesOf(removals))
  const size_mb = megabytes(bytesOf(files) - bytesOf(removals))
  const { max_mb } = limits
  const over = size_mb > max_mb ? [`That is over the cap of ${max_mb} MB, but the rest can't be made again.`] : []
  const done = `${dryRun ? 'Would remove' : 'Removed'} ${plural(removals.length, 'item')} (${freed_mb} MB)`
  const removed = removals.slice(0, MAX_LISTED)
  const project_caches = isProjectFolder(root, locations) ? projectCaches(root) : []
  return {
    ...reportOf(`${done}, leaving ${size_mb} MB of Gaffer's own files.`, corrupt, over),
    details: [
      ...removed.map(({ path, why }) => `${relative(locations.state, path)}: ${why}`),
      ...project_caches.map(({ path, size_mb }) => `${join(root, path)} holds ${size_mb} MB, and is left alone`),
    ],
    dry_run: dryRun,
    size_mb,
    freed_mb,
    removed,
    project_caches,
  }
}
