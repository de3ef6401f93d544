import { CONCERNS } from '../shell/concerns.ts'

const KINDS = ['read', 'write', 'delete', 'task', 'run', 'network', 'git', 'service', 'unknown']
const TASKS = ['build', 'test', 'lint', 'format', 'install', 'serve']

/** The words that a rule's `effect` may be. */
export const EFFECT_NAMES: readonly string[] = [...KINDS, ...TASKS, ...Object.keys(CONCERNS)]

/** A user's rule from `config.toml`. It is plain JSON, since the snapshot holds it. */
export interface Rule {
  verdict: 'allow' | 'ask' | 'deny'
  program?: string
  args?: string[]
  path?: string
  effect?: string
  message?: string
  /** The file and line where it is written. */
  origin: string
}
