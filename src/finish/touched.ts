import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { nodeFacts } from '../system/facts.ts'
import { isWork } from './turn.ts'

const MAX_FILES = 20_000
const BATCH = 256
/** `git status` would be quicker, but runs the filters that a repository configures. */
const LIST_FILES = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']

/** Some of the project's files, ignored ones apart, that were written after `time`. */
export async function touchedSince(root: string, time: number): Promise<string[]> {
  const listing = await nodeFacts.git(root, LIST_FILES)
  const files = listing?.stdout.split('\0', MAX_FILES).filter(isWork) ?? []
  for (let start = 0; start < files.length; start += BATCH) {
    const batch = files.slice(start, start + BATCH)
    const stats = await Promise.all(batch.map((file) => lstat(join(root, file)).catch(() => undefined)))
    const touched = batch.filter((_, at) => stats[at]?.isFile() && stats[at].mtimeMs > time)
    if (touched.length > 0) return touched
  }
  return []
}
