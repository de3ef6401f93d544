import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Locations, locate } from '../core/locations.ts'

/** The package's folder, whether this code runs from `dist/` or from `src/`. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url))
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder)
  return folder
}

/** The built form of a source file named `NAME.entry.ts`, which a process or a thread can start from. */
export function entryPath(name: string): string {
  return join(packageRoot(), 'dist', `${name}.cjs`)
}

export function userLocations(env: NodeJS.ProcessEnv = process.env): Locations {
  // A command may be run in a folder that has been deleted, where `cwd` throws.
  const isRelative = env.GAFFER_HOME && !isAbsolute(env.GAFFER_HOME)
  return locate({ ...env, HOME: env.HOME || homedir() }, isRelative ? process.cwd() : undefined)
}
