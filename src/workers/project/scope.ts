import { tmpdir } from 'node:os'
import type { Locations } from '../../core/locations.ts'
import { realFolder } from '../../system/facts.ts'

/** False for the home folder, the folders above it, and the temporary folder. `root` is a real path. */
export function isProjectFolder(root: string, { home }: Locations): boolean {
  const prefix = root.endsWith('/') ? root : `${root}/`
  return [home, tmpdir(), '/tmp'].every((folder) => !`${realFolder(folder)}/`.startsWith(prefix))
}
