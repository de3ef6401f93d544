import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs'
import { join } from 'node:path'
import type { SourceFile } from './settings.ts'

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

export function isCurrent({ path, size, mtimeMs, ctimeMs }: SourceFile): boolean {
  const now = statOf(path)
  return now?.size === size && now?.mtimeMs === mtimeMs && now?.ctimeMs === ctimeMs
}

/** Reads files and remembers each as it was just before, so that any later change shows. */
export class Sources {
  readonly #seen = new Map<string, SourceFile>()

  list(): SourceFile[] {
    return [...this.#seen.values()]
  }

  note(path: string): Stats | undefined {
    const stats = statOf(path)
    if (!this.#seen.has(path)) {
      this.#seen.set(
        path,
        stats ? { path, size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs } : { path },
      )
    }
    return stats
  }

  /** `undefined` when there is no such file. A repository may put a pipe or a link to a device here. */
  read(path: string, maxBytes: number): Buffer | undefined {
    this.note(path)
    let file: number
    try {
      file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
      throw new Error(`Can't be read (${code})`)
    }
    try {
      const stats = fstatSync(file)
      if (!stats.isFile()) throw new Error('Not a regular file')
      if (stats.size > maxBytes) throw new Error(`Larger than ${maxBytes / 1024} KB`)
      return readFileSync(file)
    } finally {
      closeSync(file)
    }
  }

  /** The files at any depth under `folder`, in order, through links. Throws past `maxEntries`. */
  walk(folder: string, maxEntries: number, skip: (name: string) => boolean = () => false): string[] {
    const files: string[] = []
    let entries = 0
    const visit = (path: string): void => {
      if (entries++ > maxEntries) throw new Error(`Holds more than ${maxEntries} files and folders`)
      const stats = this.note(path)
      if (stats?.isDirectory()) {
        for (const name of readdirSync(path).sort()) if (!skip(name)) visit(join(path, name))
      } else if (stats) files.push(path)
    }
    visit(folder)
    return files.filter((path) => path !== folder)
  }
}
