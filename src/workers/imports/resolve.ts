import { dirname, join, relative } from 'node:path'
import { createPathsMatcher, type PathsMatcher, parseTsconfig } from 'get-tsconfig'
import { leavesOf, readDocument } from '../project/documents.ts'

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts']
const ENDINGS = ['', ...EXTENSIONS, ...EXTENSIONS.map((extension) => `/index${extension}`)]
/** Vite's templates keep their aliases in the first. */
const CONFIG_NAMES = ['tsconfig.app.json', 'tsconfig.json', 'jsconfig.json']
const PACKAGE_PATH = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/

/** Finds the project's file that an import names: by its path, by an alias of tsconfig's, or as a workspace package. */
export class Resolver {
  readonly #root: string
  readonly #files: ReadonlySet<string>
  readonly #aliases = new Map<string, PathsMatcher | null>()
  readonly #packages = new Map<string, { folder: string; manifest: Record<string, unknown> }>()

  constructor(root: string, paths: readonly string[]) {
    this.#root = root
    this.#files = new Set(paths)
    for (const path of paths.filter((path) => /(?:^|\/)package\.json$/.test(path))) {
      const manifest = readDocument(join(root, path))
      if (typeof manifest?.name === 'string') this.#packages.set(manifest.name, { folder: dirname(path), manifest })
    }
  }

  resolve(specifier: string, importer: string): string | undefined {
    if (/^\.\.?(?:\/|$)/.test(specifier)) return this.#fileAt(join(dirname(importer), specifier))
    const aliased = this.#aliasesIn(dirname(importer))?.(specifier) ?? []
    const candidates = [...aliased.map((path) => relative(this.#root, path)), ...this.#inWorkspace(specifier)]
    return candidates.map((path) => this.#fileAt(path)).find(Boolean)
  }

  #fileAt(path: string): string | undefined {
    const base = path.replace(/\/$/, '')
    // TypeScript has `./a.js` mean `./a.ts`.
    const sources = [base.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), base.replace(/\.js$/, '.tsx')]
    const candidates = [...sources, ...ENDINGS.map((ending) => `${base}${ending}`.replace(/^\.\//, ''))]
    return candidates.find((candidate) => this.#files.has(candidate))
  }

  #inWorkspace(specifier: string): string[] {
    const [, name = '', subpath = ''] = PACKAGE_PATH.exec(specifier) ?? []
    const found = this.#packages.get(name)
    if (!found) return []
    const { exports, main, module } = found.manifest
    const exported = (exports as Record<string, unknown> | undefined)?.[subpath ? `./${subpath}` : '.']
    // Built files are seldom among a project's own, so the usual place of their source comes last.
    const declared = leavesOf(subpath ? [exported, subpath] : [exported ?? exports, module, main, 'index'])
    return [...declared, `src/${subpath}`].map((path) => join(found.folder, path))
  }

  /** Those of the nearest config that has any. */
  #aliasesIn(folder: string): PathsMatcher | null {
    let aliases = this.#aliases.get(folder)
    if (aliases === undefined) {
      const configs = CONFIG_NAMES.map((name) => join(folder, name)).filter((path) => this.#files.has(path))
      const own = configs.map((path) => aliasesOf(join(this.#root, path))).find(Boolean)
      aliases = own ?? (folder === '.' ? null : this.#aliasesIn(dirname(folder)))
      this.#aliases.set(folder, aliases)
    }
    return aliases
  }
}

function aliasesOf(path: string): PathsMatcher | null {
  const own = readDocument(path)
  if (!own) return null
  // A config may extend a package that is not installed, and its own aliases hold all the same.
  for (const read of [() => parseTsconfig(path), () => own]) {
    try {
      return createPathsMatcher({ path, config: read() })
    } catch {}
  }
  return null
}
