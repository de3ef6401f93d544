import { act } from '../actions.ts'
import type { Call } from '../call.ts'
import { isUnknown, UNKNOWN } from '../marks.ts'
import { valuesOf } from '../options.ts'
import { wordsOf } from '../patterns.ts'
import { nearestFile, promiseOf, runTask } from './task.ts'

interface Rule {
  needs: string[]
  lines: string[]
}

interface Makefile {
  rules: Map<string, Rule>
  variables: Map<string, string>
  /** Text that make expands as it reads the file, and that runs a command then. */
  eager: string[]
}

const USUAL_VARIABLES = { MAKE: 'make', RM: 'rm -f', CC: 'cc', CXX: 'c++', AR: 'ar' }
const ASSIGNMENT = /^(?:export\s+|override\s+)*([\w.-]+)\s*([:?+!]*=)\s*(.*)$/
const MAX_EXPANSIONS = 8
const MAX_INCLUDES = 8
const DOLLAR = '\0'

export function runMake(call: Call): void {
  const named = valuesOf(call, '-f --file --makefile')
  for (const file of named) act(call, /^(?:-|\/|.*\.\.)/.test(file) ? 'runs' : 'read', file)
  const file = nearestFile(call, named.length > 0 ? named : ['GNUmakefile', 'makefile', 'Makefile'], false)
  const makefile: Makefile = {
    rules: new Map(),
    variables: new Map([
      ['CURDIR', call.cwd],
      ['PWD', call.cwd],
    ]),
    eager: [],
  }
  if (file) read(call, file.text, makefile, new Set())

  const goals = call.operands.filter((operand) => !operand.includes('=') && !/^[\d\ufdd4]+$/.test(operand))
  for (const operand of call.operands.filter((each) => each.includes('='))) {
    const [name = '', ...rest] = operand.split('=')
    const value = rest.join('=')
    act(call, 'variable', operand)
    act(call, 'handed', value)
    // A recipe pastes the value into a command, and a task is forgiven the programs that it runs.
    const isProgram = file?.text.includes(`\t$(${name})`) || file?.text.includes(`\t@$(${name})`)
    if (/[;&|`$<>]/.test(value) || isUnknown(value) || isProgram) act(call, 'runs')
    makefile.variables.set(name, value)
  }

  const first =
    makefile.variables.get('.DEFAULT_GOAL') ?? [...makefile.rules.keys()].find((name) => !/^\.|%/.test(name))
  for (const goal of goals.length > 0 ? goals : [first ?? 'all']) {
    const eager = makefile.eager.map((text) => `: ${expand(call, text, makefile.variables)}`)
    const recipe = makefile.rules.has(goal)
      ? { folder: call.cwd, commands: [...eager, ...commandsOf(call, goal, makefile, new Set())] }
      : undefined
    runTask(call, goal, recipe, promiseOf(goal) ?? (goals.length === 0 || goal === 'all' ? 'build' : undefined))
  }
}

function read(call: Call, text: string, makefile: Makefile, included: Set<string>): void {
  call.frame.line.spend(text.length)
  const { rules, variables } = makefile
  let current: Rule[] = []
  for (const raw of text.replace(/\\\r?\n[ \t]*/g, ' ').split(/\r?\n/)) {
    if (raw.startsWith('\t')) {
      for (const rule of current) rule.lines.push(raw)
      continue
    }
    const line = raw.replace(/#.*/, '').trim()
    const [, name, operator = '', value = ''] = ASSIGNMENT.exec(line) ?? []
    if (operator === '!=') makefile.eager.push(`$(shell ${value})`)
    else if (/\$[({](?:shell|eval) /.test(line) && operator !== '=')
      makefile.eager.push(name ? value : line.slice(line.indexOf('$')))
    if (name) variables.set(name, assigned(variables.get(name), operator, value))
    else if (/^-?include\s/.test(line)) {
      for (const path of wordsOf(expand(call, line, variables)).slice(1)) {
        if (included.has(path) || included.size >= MAX_INCLUDES || isUnknown(path)) continue
        read(call, nearestFile(call, [path], false)?.text ?? '', makefile, included.add(path))
      }
    } else if (line.includes(':')) {
      const [head = '', ...inline] = line.split(';')
      const [targets = '', needs = ''] = expand(call, head, variables).split(/::?/)
      current = wordsOf(targets).map(
        (target) =>
          rules.get(target) ?? rules.set(target, { needs: [], lines: [] }).get(target) ?? { needs: [], lines: [] },
      )
      for (const rule of current) {
        if (!needs.includes('=')) rule.needs.push(...wordsOf(needs))
        if (inline.length > 0) rule.lines.push(inline.join(';'))
      }
    }
  }
}

/** Conditionals aren't followed, so a variable with two values has none that can be relied on. */
function assigned(old: string | undefined, operator: string, value: string): string {
  if (operator === '+=') return `${old ?? ''} ${value}`
  return operator === '!=' || (old !== undefined && old !== value) ? UNKNOWN : value
}

function commandsOf(call: Call, target: string, makefile: Makefile, seen: Set<string>): string[] {
  const rule = makefile.rules.get(target)
  if (!rule || seen.has(target)) return []
  seen.add(target)
  const before = rule.needs.flatMap((need) => commandsOf(call, need, makefile, seen))
  const variables = new Map(makefile.variables)
    .set('@', target)
    .set('<', rule.needs[0] ?? '')
    .set('^', rule.needs.join(' '))
  call.frame.line.spend(variables.size)
  return [...before, ...rule.lines.map((line) => expand(call, line, variables).replace(/^[\s@+-]+/, ''))]
}

/** Make's text as the shell would get it. */
function expand(call: Call, text: string, variables: ReadonlyMap<string, string>): string {
  let result = text
  for (let turn = 0; turn < MAX_EXPANSIONS && result.includes('$'); turn += 1) {
    result = result
      .replaceAll('$$', DOLLAR)
      .replace(/\$(?:\(([^()$]*)\)|\{([^{}$]*)\}|([^({]))/g, (_, a?: string, b?: string, c?: string) => {
        const name = a ?? b ?? c ?? ''
        if (name.startsWith('shell ')) return `${DOLLAR}(${name.slice('shell '.length)})`
        const value = variables.get(name) ?? USUAL_VARIABLES[name as keyof typeof USUAL_VARIABLES]
        call.frame.line.spend(value?.length ?? 0)
        if (typeof value === 'string') call.frame.line.assigned.add(`${name}=${value}`)
        return typeof value === 'string' ? value : UNKNOWN
      })
  }
  return result
    .replace(/\$\(shell /g, `${DOLLAR}(`)
    .replaceAll('$', `${UNKNOWN}$`)
    .replaceAll(DOLLAR, '$')
}
