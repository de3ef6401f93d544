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
