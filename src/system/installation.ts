import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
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
  return locate({ ...env, HOME: env.HOME || homedir(), GAFFER_HOME: env.GAFFER_HOME && resolve(env.GAFFER_HOME) })
}
