import { act } from '../actions.ts'
import { type Call, obscure, pathOf, runProgram } from '../call.ts'
import { DEEP, isMarked, isUnknown, LOOSE, markGlob, STAR, UNKNOWN } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { withoutSlash } from '../paths.ts'

const TAKES_VALUE =
  /^-(?:i?(?:name|path|wholename|regex|lname)|x?type|m(?:ax|in)depth|[acmB](?:time|min|newer)|newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|regextype|printf|fstype|used|flags|context)$/
const WRITES = /^-(?:fprint[0f]?|fls)$/
const RUNS = /^-(?:exec|ok)(?:dir)?$/

/** What a search finds: anything beneath one of its roots that has one of these names. */
function foundPaths(roots: readonly string[], names: readonly string[]): string[] {
  return roots.flatMap((root) => names.map((name) => `${root === '/' ? '' : withoutSlash(root)}/${DEEP}/${name}`))
}

export function find(call: Call): void {
  const args = [...call.args]
  let followsLinks = args.includes('-follow')
  while (/^-(?:[HLPEXdsx]+|O\d|-)$/.test(args[0] ?? '')) followsLinks ||= !!args.shift()?.includes('L')
  const start = args.findIndex((arg) => /^[-(!]/.test(arg))
  const given = start < 0 ? args : args.slice(0, start)
  const roots = given.length > 0 ? given : ['.']
  for (const root of roots) act(call, 'list', root)
  if (args.some((arg) => arg.includes(LOOSE)) || roots.some((root) => isUnknown(root.charAt(0)))) {
    obscure(call, 'gives find an argument that is known only at run time')
  }

  call.frame.line.listsIgnored = true
  const filter = new NameFilter()
  const found = (): string[] => (followsLinks ? [UNKNOWN] : foundPaths(roots, filter.names()))
  let printsPaths = true
  for (let at = given.length; at < args.length; at += 1) {
    const arg = args[at] ?? ''
    filter.see(arg, args[at + 1] ?? '')
    if (arg === '-delete') for (const path of found()) act(call, 'delete', path)
    else if (WRITES.test(arg)) act(call, 'write', args[++at] ?? '')
    else if (RUNS.test(arg)) {
      let end = at + 1
      while (end < args.length && args[end] !== ';' && !(args[end] === '+' && args[end - 1] === '{}')) end += 1
      const command = args.slice(at + 1, end)
      if (arg.endsWith('dir')) {
        runForEach(
          { ...call, cwd: UNKNOWN },
          command,
          found().map((path) => pathOf(call, path)),
        )
      } else runForEach(call, command, found())
      at = end
    } else if (TAKES_VALUE.test(arg)) at += 1
    else if (isUnknown(arg) || arg === '-files0-from' || arg === '-f') {
      followsLinks = true
      obscure(call, 'gives find an argument that is known only at run time')
    }
    if (RUNS.test(arg) || arg === '-printf' || arg === '-ls') printsPaths = false
  }
  if (printsPaths) call.output = `${found().join('\n')}\n`
}

/** Follows a find expression for the names that a file must have to get this far. */
class NameFilter {
  /** For each open parenthesis, the names of its finished alternatives and of the one being read. */
  private readonly groups: { done: string[]; current?: string[]; negated?: boolean }[] = [{ done: [] }]
  private negated = false
  private readonly printed = new Set<string>()

  see(arg: string, value: string): void {
    const group = this.groups.at(-1) ?? { done: [] }
    const { negated } = this
    this.negated = arg === '!' || arg === '-not' ? !negated : false
    if (arg === '(') this.groups.push({ done: [], negated })
    else if (arg === ')' && this.groups.length > 1) {
      this.groups.pop()
      const outer = this.groups.at(-1)
      const names = [...group.done, ...(group.current ?? [STAR])]
      if (outer && !group.negated && !names.includes(STAR)) outer.current ??= names
    } else if (['-o', '-or', ','].includes(arg)) {
      group.done.push(...(group.current ?? [STAR]))
      group.current = undefined
    } else if (arg === '-name' && !negated && !isMarked(value) && !/[\\/]/.test(value)) {
      group.current ??= [markGlob(value)]
    } else if (arg.startsWith('-print')) for (const name of group.current ?? [STAR]) this.printed.add(name)
  }

  /** A superset: the alternatives that came before are counted too. */
  names(): string[] {
    const [top] = this.groups
    const own = this.groups.findLast((group) => group.current && !group.negated)?.current ?? [STAR]
    const names = [...new Set([...own, ...this.printed, ...(top?.done ?? [])])]
    return names.includes(STAR) ? [STAR] : names
  }
}

function runForEach(call: Call, command: readonly string[], paths: readonly string[]): void {
  for (const path of command.length > 0 ? paths : []) {
    const argv = command.map((word) => word.replaceAll('{}', () => path).replace(/\{[./]+\}/g, UNKNOWN))
    runProgram(call, argv, { unordered: true })
  }
}

export function fd(call: Call): void {
  const start = call.args.findIndex((arg) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(arg))
  const command = start < 0 ? [] : call.args.slice(start + 1).filter((word) => word !== ';')
  const own = start < 0 ? call.operands : call.operands.filter((operand) => call.args.indexOf(operand) < start)
  const given = [...own.slice(1), ...valuesOf(call, '--search-path')]
  const roots = given.length > 0 ? given : ['.']
  for (const root of roots) act(call, 'list', root)
  call.frame.line.listsIgnored ||= has(call, '-u --unrestricted -I --no-ignore --no-ignore-vcs')
  const extensions = start < 0 ? valuesOf(call, '-e --extension') : []
  const names = extensions.length > 0 ? extensions.map((extension) => `${STAR}.${extension}`) : [STAR]
  const paths = has(call, '-L --follow') ? [UNKNOWN] : foundPaths(roots, names)
  if (start >= 0) runForEach(call, command.some((word) => word.includes('{')) ? command : [...command, '{}'], paths)
  else if (has(call, '-x -X --exec --exec-batch')) act(call, 'runs')
  else if (!has(call, '-l --list-details --format')) call.output = `${paths.join('\n')}\n`
  if (start >= 0 && call.args.slice(start, -1).includes(';')) act(call, 'runs')
}
