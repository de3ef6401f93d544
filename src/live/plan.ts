import { rmSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import type { Settings } from '../config/settings.ts'
import { Sources } from '../config/sources.ts'
import { readPin, trustedContents } from '../config/trust.ts'
import { BUILD } from '../core/build.ts'
import { shortHash } from '../core/hash.ts'
import { type Locations, projectFolder } from '../core/locations.ts'
import { writeAtomically } from '../system/files.ts'
import type { HookFile } from './protocol.ts'

/** What a project's hooks' process is started from. */
export interface Plan {
  root: string
  files: (HookFile & { failure?: string })[]
  /** A folder for what is compiled and for the process's marker. */
  cache: string
  /** Where a trusted project's hooks find its packages. */
  modules?: string
}

const CODE = /\.[cm]?[jt]s$/

/** Changes when the hooks must be loaded again. A data file that a hook keeps beside itself does not count. */
export function fingerprintOf({ config }: Locations, root: string, { hookFiles, sources }: Settings): string {
  const counts = (path: string): boolean =>
    (path.startsWith(join(config, 'hooks/')) && CODE.test(path)) ||
    (hookFiles.project.length > 0 && path.startsWith(`${projectFolder(root)}/`))
  return JSON.stringify([hookFiles, sources.filter(({ path }) => counts(path))])
}

/** Whether a hook is the project's, and not the user's own. */
export const isTrustedCopy = ({ path, source }: HookFile): boolean => path !== source

export function ownFiles({ user }: Settings['hookFiles']): HookFile[] {
  return user.map((path) => ({ name: `hooks/${basename(path)}`, path, source: path }))
}

export function planFor(locations: Locations, root: string, { hookFiles }: Settings): Plan {
  const own = ownFiles(hookFiles)
  const cache = join(locations.state, 'hooks', `compiled-${BUILD.version}`)
  if (hookFiles.project.length === 0) return { root, files: own, cache }

  const copy = join(locations.state, 'hooks', 'trusted', shortHash(root))
  const failure = copyTrusted(locations, root, copy)
  const shared = hookFiles.project.map((path) => {
    const name = relative(root, path)
    return { name, path, source: join(copy, name), failure }
  })
  return { root, files: [...own, ...shared], cache, modules: join(root, 'node_modules') }
}

/** Hooks load from a copy of the very bytes that were hashed, so no later change can slip in. Says why it failed. */
function copyTrusted(locations: Locations, root: string, copy: string): string | undefined {
  const pin = readPin(locations, root, new Sources())
  const contents = pin && trustedContents(root, pin, new Sources())
  if (!contents) return '.gaffer has changed since it was trusted'
  try {
    rmSync(copy, { recursive: true, force: true })
    for (const [path, bytes] of contents.bytes) writeAtomically(join(copy, relative(root, path)), bytes, 0o700)
    return undefined
  } catch (error) {
    return `could not be copied to ${copy} (${(error as NodeJS.ErrnoException).code})`
  }
}
