import type { Rule } from '../guard/rule.ts'
import type { Config } from './schema.ts'

/** A file or folder that settings came from, or would have come from, as it was then. */
export interface SourceFile {
  path: string
  /** All three are absent for a file that did not exist. */
  size?: number
  mtimeMs?: number
  ctimeMs?: number
}

/** The user's config with one project's laid over it, as far as that project is trusted. */
export interface Settings {
  config: Config
  /** The `[[rules]]` that apply, each with its origin. Read them here, not from `config`. */
  rules: Rule[]
  /** Each names its file and line. While there is one, nothing is allowed. */
  problems: string[]
  /** What the project has written that does not apply, and why. These are no mistakes. */
  ignored: string[]
  /** Whether `gaffer trust` has pinned the project's `.gaffer` folder as it is now. */
  trusted: boolean
  /** Full paths, in order. A project has none unless it is trusted. */
  hookFiles: { user: string[]; project: string[] }
  /** Everything whose change could alter the settings or a hook. */
  sources: SourceFile[]
}

/** Settings that follow the files as they are saved. */
export interface LiveSettings {
  /** The user's alone when no project is named. Cached, so it may be called for each event. */
  for(root?: string): Settings
  /** Calls `watcher` after a config file, the trust or a hook file has changed. */
  onChange(watcher: () => void): void
  close(): void
}
