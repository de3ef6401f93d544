import type { Call } from '../call.ts'
import type { Sieve } from '../effects.ts'
import { DEEP, markGlob, matches, STAR } from '../marks.ts'
import { has, valuesOf } from '../options.ts'

const PRINTS_NO_LINES = '-l -c -q --files-with-matches --files-without-match --count --quiet --files'

/** Notes that the program prints what it reads beneath a folder, where credentials may lie that it doesn't name. */
export function noteShown({ step, frame }: Call, shows: Sieve): void {
  for (const effect of step.effects) {
    if (effect.kind !== 'read') continue
    const isFound = !effect.how && effect.path.includes(DEEP) && frame.line.listsIgnored
    if (effect.how === 'tree' || isFound) effect.shows = shows
  }
}

/** grep and its likes print only the lines that match, of the files that their options leave in. */
export function search(call: Call): void {
  if (has(call, PRINTS_NO_LINES) || (call.name.endsWith('grep') && has(call, '-L')) || skipsIgnored(call)) return
  const given = valuesOf(call, '-e --regexp')
  const patterns = given.length > 0 ? given : call.operands.slice(0, 1)
  const globs = valuesOf(call, '--include -g --glob --iglob')
  // When `--exclude` comes first, GNU grep also takes the files that match no glob.
  const takesRest = call.options.find(({ name }) => /^--(?:in|ex)clude$/.test(name))?.name === '--exclude'
  const names = takesRest ? [] : globs.filter((glob) => !glob.startsWith('!'))
  const skipped = [
    ...valuesOf(call, '--ignore'),
    ...globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : [])),
  ]
  noteShown(call, {
    patterns: has(call, '-v --invert-match -f --file --passthru --passthrough') ? undefined : patterns,
    names: names.length > 0 ? names.map(nameOf) : undefined,
    skippedFiles: [...skipped, ...valuesOf(call, '--exclude')].map(markGlob),
    skippedFolders: [...skipped, ...valuesOf(call, '--exclude-dir')].map(markGlob),
  })
}

const nameOf = (glob: string): string => markGlob(glob.slice(glob.lastIndexOf('/') + 1)).replace(/\{.*\}/, STAR)

/** Unless they are told otherwise, ripgrep and ag leave out what git ignores. */
function skipsIgnored(call: Call): boolean {
  if ((call.name !== 'rg' && call.name !== 'ag') || call.frame.line.hasDroppedIgnores) return false
  if (valuesOf(call, '-g --glob --iglob').some((glob) => matches(nameOf(glob), '.env'))) return false
  return has(call, '-t --type') || !has(call, '-u --unrestricted --no-ignore --no-ignore-vcs')
}
