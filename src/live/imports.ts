import { dirname, resolve } from 'node:path'
import { Sources } from '../config/sources.ts'
import { realFolder } from '../system/files.ts'

const MAX_FILES = 100
const MAX_FILE_BYTES = 1024 * 1024
const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json']
/** Text in a comment or a string matches too, which at worst reloads a hook needlessly. */
const BY_PATH = /\b(?:from|import|require)[\s(]{0,40}['"]([./][^'"\n]*)['"]/g
const UNTRACEABLE = /\b(?:import|require)\((?!\s*(['"])[^'"\n]*\1\s*[,)])|\bfrom ['"](?:#|file:)|\bcreateRequire\b/

/** Each file's size and times, by its real path. */
export type Stamps = Map<string, string>

/** A hook file and all that it imports by path, at any depth. `undefined` when its text does not tell. */
export function filesBehind(hook: string): Stamps | undefined {
  const sources = new Sources()
  const stamps: Stamps = new Map()
  const paths = new Set([hook])
  for (const path of paths) {
    const stats = sources.note(path)
    const text = readCode(path, sources)
    if (text === undefined || UNTRACEABLE.test(text) || paths.size > MAX_FILES) return undefined
    stamps.set(realFolder(path), `${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`)
    const candidates = [...text.matchAll(BY_PATH)].flatMap(([, name = '']) => spellingsOf(resolve(dirname(path), name)))
    for (const found of candidates.filter((file) => sources.note(file)?.isFile())) paths.add(realFolder(found))
  }
  return stamps
}

function readCode(path: string, sources: Sources): string | undefined {
  try {
    return path.endsWith('.json') ? '' : sources.read(path, MAX_FILE_BYTES)?.toString()
  } catch {
    return undefined
  }
}

/** TypeScript has `./a.js` mean `./a.ts`. */
function spellingsOf(path: string): string[] {
  const guesses = ENDINGS.flatMap((ending) => [path + ending, `${path}/index${ending}`])
  return [path, path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), ...guesses]
}
