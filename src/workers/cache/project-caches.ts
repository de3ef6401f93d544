import { join } from 'node:path'
import { entriesOf } from '../../system/files.ts'
import { megabytes } from '../jobs/job.ts'
import { bytesOf, filesBelow } from './usage.ts'

const CACHES = new Set(
  `node_modules .cache .next .nuxt .svelte-kit .turbo .parcel-cache .angular .nx target .gradle .venv .tox
   __pycache__ .pytest_cache .mypy_cache .ruff_cache .terraform .dart_tool coverage`.split(/\s+/),
)
/** Deep enough for `packages/NAME/node_modules`. */
const MAX_DEPTH = 3
const LARGEST = 20

export interface ProjectCache {
  path: string
  size_mb: number
}

/** The largest folders that the project's tools could make again. */
export function projectCaches(root: string): ProjectCache[] {
  const find = (folder: string, depth: number): string[] =>
    entriesOf(join(root, folder))
      .filter((entry) => entry.isDirectory() && entry.name !== '.git')
      .flatMap(({ name }) => {
        if (CACHES.has(name)) return [join(folder, name)]
        return depth < MAX_DEPTH ? find(join(folder, name), depth + 1) : []
      })
  return find('.', 1)
    .map((path) => ({ path, size_mb: megabytes(bytesOf(filesBelow(join(root, path)))) }))
    .sort((a, b) => b.size_mb - a.size_mb)
    .slice(0, LARGEST)
}
