import { act } from '../actions.ts'
import { type Call, pathOf } from '../call.ts'
import { isMarked, markGlob, matches, UNKNOWN } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { baseName, child, folded } from '../paths.ts'

const ENV_FILES = ['.env', '.env.local']
const MAX_FOLDERS = 4
const MAX_PATTERN_LENGTH = 1000
const PRINTS_NO_LINES = '-l -c -q --files-with-matches --files-without-match --count --quiet --files'

/** A recursive search reads the `.env` at the top of a folder, which matters when it could print a line of it. */
export function search(call: Call): void {
  if (!call.program.recursive || call.frame.remote || has(call, PRINTS_NO_LINES) || skipsEnvFiles(call)) return
  const given = valuesOf(call, '-e --regexp')
  const patterns = given.length > 0 ? given : call.operands.slice(0, 1)
  const named = call.operands.slice(given.length > 0 || has(call, '-f --file') ? 0 : 1)
  const folders = (named.length > 0 ? named : ['.']).map((operand) => folded(pathOf(call, operand)))
  const matchesAnything = has(call, '-v --invert-match -f --file')
  for (const folder of folders.filter(mayBeFolder).slice(0, MAX_FOLDERS)) {
    for (const path of ENV_FILES.map((name) => child(folder, name))) {
      const text = call.frame.line.file(path)
      if (!text || text === UNKNOWN) continue
      if (!matchesAnything && !patterns.some((pattern) => mayMatch(pattern, text))) continue
      act(call, patterns.some(isMarked) ? 'private' : 'read', path)
    }
  }
}

const mayBeFolder = (path: string): boolean => !isMarked(path) && !/.\.[a-z]{1,4}$/.test(baseName(path))

function skipsEnvFiles(call: Call): boolean {
  const takesIn = (options: string): boolean => valuesOf(call, options).some((glob) => matches(markGlob(glob), '.env'))
  if (takesIn('--include -g --glob --iglob')) return false
  if (call.name !== 'rg') return has(call, '--include -L') || takesIn('--exclude')
  // Unless it is told otherwise, ripgrep skips what git ignores.
  return has(call, '-t --type') || !has(call, '-u --unrestricted --no-ignore --no-ignore-vcs')
}

/** Each alternative needs all of its plain words. The pattern is never run, since it could take any time. */
function mayMatch(pattern: string, text: string): boolean {
  if (pattern.length > MAX_PATTERN_LENGTH) return true
  const lower = text.toLowerCase()
  const needed = pattern
    .toLowerCase()
    .replace(/\[[^\]]*\]+|\([^()]*\)\\?[?*{]|\\[^|]|\w\\?[?*{]/g, ' ')
    .replace(/\d{0,4},?\d{0,4}\\?\}/g, ' ')
  // What is left of a nested group may be optional.
  if (/\)[?*{]/.test(needed)) return true
  return needed.split(/[|\n]/).some((choice) => (choice.match(/\w+/g) ?? []).every((word) => lower.includes(word)))
}
