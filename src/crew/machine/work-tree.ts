import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** The top of the git work tree that holds a real path. */
export function workTreeOf(path: string): string | undefined {
  if (existsSync(join(path, '.git'))) return path
  return path === dirname(path) ? undefined : workTreeOf(dirname(path))
}
