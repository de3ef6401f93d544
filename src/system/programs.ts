import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return (env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)))
}
