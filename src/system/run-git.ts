import { execFile } from 'node:child_process'
import type { GitOutput } from '../guard/facts.ts'

/** In milliseconds and bytes. A verdict may be waiting. */
const GIT_LIMITS = { timeout: 3000, maxBuffer: 16 * 1024 * 1024 }

export function git(
  cwd: string,
  args: string[],
  env?: Record<string, string>,
  limits = GIT_LIMITS,
): Promise<GitOutput | undefined> {
  // A git hook that starts us leaves variables that point at its own repository.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env
  const options = { cwd, env: { ...inherited, ...env }, ...limits }
  return new Promise<GitOutput | undefined>((resolve) => {
    execFile('git', args, options, (error, stdout) => {
      const status = error ? error.code : 0
      resolve(typeof status === 'number' ? { status, stdout } : undefined)
    })
  }).catch(() => undefined)
}
