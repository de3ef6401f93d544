import { isUtf8 } from 'node:buffer'
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { dirname, resolve } from 'node:path'
import { realFolder, writeAtomically } from '../../system/files.ts'

const BOM = '\uFEFF'
const PERMISSION_BITS = 0o777

export class UnreadableFile extends Error {
  constructor(path: string, why: string) {
    super(`${path} can't be used, because ${why}. Nothing was changed. Put the file right and try again.`)
  }
}

/** What is at a path: text, a link, or with neither, nothing. */
interface Content {
  text?: string
  link?: string
}

interface Draft {
  before: Content
  after: Content
  mode?: number
  hasBom?: boolean
  what: Set<string>
}

export interface Change {
  path: string
  action: 'create' | 'change' | 'remove'
  what: string[]
}

/** Changes to files, gathered in memory so that one file that can't be parsed stops them all. */
export class Plan {
  /** The files, folders and keys that installs have added, and that `uninstall` may therefore take away. */
  readonly made: Set<string>
  readonly #drafts = new Map<string, Draft>()

  constructor(made: Iterable<string>) {
    this.made = new Set(made)
  }

  read(path: string): string | undefined {
    return this.#draft(path, readFile).after.text
  }

  write(path: string, text: string, what: string, mode?: number): void {
    const draft = this.#draft(path, readFile)
    draft.mode = mode ?? draft.mode
    this.#change(path, draft, { text }, what)
  }

  readLink(path: string): string | undefined {
    return this.#draft(path, readLink).after.link
  }

  link(path: string, target: string, what: string): void {
    if (existsSync(path) && !this.readLink(path)) throw new UnreadableFile(path, 'Gaffer did not put it there')
    this.#change(path, this.#draft(path, readLink), { link: target }, what)
  }

  /** Whether an install made this file, and the user has not put a link to a copy in its place. */
  isOwnFile(path: string): boolean {
    return this.made.has(path) && readLink(path).before.link === undefined
  }

  /** For a path that has been read. */
  remove(path: string, what: string): void {
    const draft = this.#drafts.get(path)
    if (draft) this.#change(path, draft, {}, what)
  }

  get changes(): Change[] {
    return this.#changed().map(([path, { before, after, what }]) => {
      const action = isNothing(after) ? 'remove' : isNothing(before) ? 'create' : 'change'
      return { path, action, what: [...what] }
    })
  }

  /** Throws unless every change can be made, as where settings are linked into a read-only store. */
  assertWritable(): void {
    for (const [path, { after }] of this.#changed()) {
      let folder = dirname(after.text === undefined ? path : followLink(path))
      while (!existsSync(folder)) folder = dirname(folder)
      try {
        accessSync(folder, constants.W_OK)
      } catch {
        throw new UnreadableFile(path, `${folder} can't be written to`)
      }
    }
  }

  apply(): void {
    for (const [path, { after, mode, hasBom }] of this.#changed()) {
      if (after.text !== undefined) writeFile(followLink(path), hasBom ? BOM + after.text : after.text, mode)
      else if (after.link !== undefined) linkAtomically(path, after.link)
      else this.#erase(path)
    }
  }

  #changed(): [string, Draft][] {
    return [...this.#drafts].filter(([, { before, after }]) => before.text !== after.text || before.link !== after.link)
  }

  #draft(path: string, load: (path: string) => Pick<Draft, 'before' | 'mode' | 'hasBom'>): Draft {
    if (!this.#drafts.has(path)) {
      const found = load(path)
      this.#drafts.set(path, { ...found, after: found.before, what: new Set() })
    }
    return this.#drafts.get(path) as Draft
  }

  #change(path: string, draft: Draft, after: Content, what: string): void {
    draft.after = after
    draft.what.add(what)
    if (isNothing(after)) return
    for (let at = path; !lstatSync(at, { throwIfNoEntry: false }); at = dirname(at)) this.made.add(at)
  }

  #erase(path: string): void {
    rmSync(path)
    this.made.delete(path)
    for (let at = dirname(path); this.made.has(at) && readdirSync(at).length === 0; at = dirname(at)) {
      rmdirSync(at)
      this.made.delete(at)
    }
  }
}

function isNothing({ text, link }: Content): boolean {
  return text === undefined && link === undefined
}

function readFile(path: string): Pick<Draft, 'before' | 'mode' | 'hasBom'> {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return { before: {} }
  if (!stats.isFile()) throw new UnreadableFile(path, 'it is not a file')
  const bytes = readFileSync(path)
  if (!isUtf8(bytes)) throw new UnreadableFile(path, 'it is not UTF-8')
  const hasBom = bytes.toString().startsWith(BOM)
  return { before: { text: new TextDecoder().decode(bytes) }, mode: stats.mode & PERMISSION_BITS, hasBom }
}

function writeFile(path: string, text: string, mode: number | undefined): void {
  writeAtomically(path, text, mode)
  // The replacement is a new file, from whose permissions the umask has taken its share.
  if (mode !== undefined) chmodSync(path, mode)
}

function readLink(path: string): Pick<Draft, 'before'> {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
  return { before: isLink ? { link: readlinkSync(path) } : {} }
}

/** People link their settings into a repository of dotfiles, and the link must outlive the edit. */
function followLink(path: string): string {
  const { link } = readLink(path).before
  return link === undefined ? path : followLink(resolve(realFolder(dirname(path)), link))
}

function linkAtomically(path: string, target: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  const draft = `${path}.${process.pid}.tmp`
  symlinkSync(target, draft)
  renameSync(draft, path)
}
