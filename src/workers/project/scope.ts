import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Locations } from '../../core/locations.ts'
import { realFolder } from '../../system/files.ts'

/**
 * False for `/`, the home folder and the temporary folder, and for a folder above these unless it is a repository.
 * `root` is a real path.
 */
export function isProjectFolder(root: string, { home }: Locations): boolean {
  const vast = ['/', home, tmpdir(), '/tmp'].map(realFolder)
  if (vast.includes(root)) return false
  return !vast.some((folder) => folder.startsWith(`${root}/`)) || existsSync(join(root, '.git'))
}
