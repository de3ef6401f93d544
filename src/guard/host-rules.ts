import type { HostRule } from '../core/events.ts'
import type { Step } from '../shell/line.ts'
import { isMarked, shown } from '../shell/marks.ts'
import { baseName } from '../shell/paths.ts'
import type { Finding } from './finding.ts'
import { matchesPath, matchesText } from './globs.ts'
import type { Situation } from './judgement.ts'
import { pathsOf, reachesBeneath } from './rules.ts'

const READERS = /^(?:Read|Grep|Glob)$/
const WRITERS = /^(?:Edit|Write|MultiEdit|NotebookEdit)$/

export interface Subject {
  tool: string
  command: string
  steps: readonly Step[]
  findings: readonly Finding[]
}

/** The first of the user's ask and deny rules in the host that touches this call. In doubt a rule does. */
export function touchedHostRule(subject: Subject, situation: Situation): HostRule | undefined {
  return situation.hostRules?.find(({ rule }) => {
    const [, tool = rule, specifier = '*'] = /^([^(]+)\((.*)\)$/s.exec(rule.trim()) ?? []
    if (READERS.test(tool) || WRITERS.test(tool)) return touchesPath(specifier, READERS.test(tool), subject, situation)
    if (tool === 'WebFetch') {
      return subject.findings.some(
        ({ effect }) =>
          effect.kind === 'network' && matchesText(specifier.replace(/^domain:/, ''), effect.host ?? specifier),
      )
    }
    if (tool !== 'Bash' && !matchesText(tool, subject.tool)) return false
    return specifier === '*' ? tool === subject.tool || subject.command !== '' : touchesCommand(specifier, subject)
  })
}

function touchesCommand(specifier: string, { command, steps }: Subject): boolean {
  const stem = specifier.replace(/[: ]\*$/, '')
  const patterns = stem === specifier ? [stem] : [stem, specifier.endsWith(':*') ? `${stem}*` : specifier]
  const isMatch = (text: string): boolean => patterns.some((pattern) => matchesText(pattern, text))
  if (isMatch(command.trim())) return true
  return steps.some(({ argv: [path = '', ...args], words }) => {
    const name = baseName(path)
    const spellings = [
      [path, ...args],
      [name, ...args],
      [name, ...args.slice(Math.max(0, args.indexOf(words?.[0] ?? '')))],
    ]
    if (spellings.some((argv) => isMatch(shown(argv.join(' '))))) return true
    // An argument that isn't known may turn out to be the one that the rule names.
    const known = args.findIndex(isMarked)
    return known >= 0 && stem.startsWith([name, ...args.slice(0, known), ''].join(' '))
  })
}

function touchesPath(specifier: string, isRead: boolean, { findings }: Subject, situation: Situation): boolean {
  const globs = globsOf(specifier, situation)
  return findings.some((finding) => {
    const { effect } = finding
    if (!('path' in effect) || (!isRead && effect.kind === 'read')) return false
    const isSearch = reachesBeneath(finding) || finding.places?.some((place) => place.pattern)
    const paths = [...pathsOf(finding), ...(finding.places ?? []).map((place) => place.path)]
    return globs.some((glob) => paths.some((path) => matchesPath(glob, path, isSearch)))
  })
}

/** A rule's path is relative to wherever the rule was written, which isn't known, so each likely place is tried. */
function globsOf(specifier: string, { root, cwd, locations }: Situation): string[] {
  const glob = specifier.replace(/\[[^\]/]*\]/g, '?').replace(/\{[^}/]*\}/g, '*')
  if (glob === '*') return ['/**']
  if (glob.startsWith('//')) return [glob.slice(1)]
  if (glob.startsWith('~/')) return [locations.home + glob.slice(1)]
  if (glob.startsWith('/')) return [root + glob, `${locations.home}/.claude${glob}`, glob]
  const relative = glob.replace(/^\.\//, '')
  return [`${root}/${relative}`, `${cwd}/${relative}`, `/**/${relative}`]
}
