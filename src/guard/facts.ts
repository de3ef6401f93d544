export type MaybePromise<T> = T | Promise<T>

export interface PathFact {
  /** Of what the path leads to; a link that leads nowhere is `other`. */
  kind: 'file' | 'dir' | 'other'
  size: number
  isLink: boolean
  /** Absent when a link leads nowhere. */
  realPath?: string
}

export interface FolderEntry {
  name: string
  /** Of the entry itself: a link is `other`. */
  kind: 'file' | 'dir' | 'other'
  isLink: boolean
}

/**
 * All that the guard may learn of the machine. Nothing here throws: what can't be found out is `undefined`.
 * Inside the mod each call costs about half a millisecond, and calls made together overlap.
 */
export interface Facts {
  stat(path: string): MaybePromise<PathFact | undefined>
  list(folder: string): MaybePromise<FolderEntry[] | undefined>
  read(path: string): MaybePromise<string | undefined>
  /** Runs git with `env` added, and gives its exit status and what it printed. */
  git(cwd: string, args: string[], env?: Record<string, string>): MaybePromise<GitOutput | undefined>
}

export interface GitOutput {
  status: number
  stdout: string
}
