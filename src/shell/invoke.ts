import { act } from './actions.ts'
import { type Call, emit, obscure, raise, runProgram, titleOf } from './call.ts'
import { findProgram, indexed } from './catalogue.ts'
import type { Step } from './line.ts'
import { derivedFrom, GUESS, isMarked, isUnknown, SECRET, UNKNOWN } from './marks.ts'
import { has, readArguments } from './options.ts'
import { outputOf } from './output.ts'
import { absolute, baseName, folded, parentOf } from './paths.ts'
import { namePattern } from './patterns.ts'
import type { Program } from './programs/program.ts'
import type { Scope } from './scope.ts'
import { findDestruction, findOwnDestruction, findWrapped } from './signs.ts'
import { judgeStrayTest } from './specials/inline.ts'
import { SPECIALS } from './specials/registry.ts'
import { noteShown } from './specials/search.ts'
import { runScriptFile } from './specials/shells.ts'
import { runWrapped } from './specials/wrappers.ts'
import { noteUndeclaredOutput } from './undeclared.ts'
import { holdsInstalledPrograms } from './variables.ts'

const PATTERN_DISCOUNT = 200
const MAX_VERB_DEPTH = 7
const MAX_PLUGIN_DEPTH = 3
const STRANGER: Program = { operands: 'handed' }
const OPEN_ENDED = /^(?:change|unknown|publish)$/
const AVOIDED_BY_REHEARSAL = /^(?:destroy|outage|wipe|force-push|lose-history)$/
const TASK = /\b(?:build|test|typecheck|lint|format|install|serve|unknown)\b/
/** Scripts that a project keeps in place of the program of the same name. */
const LAUNCHERS = /(?:^|\/)(?:gradlew|mvnw|manage\.py|artisan|bin\/(?:rails|rake|rspec|rubocop|bundle|console))$/

const verbsOf = indexed((verbs: Record<string, string>) =>
  Object.entries(verbs).map(([names, actions]) => [namePattern(names, 'i'), actions] as const),
)
const conditionsOf = indexed((when: Record<string, string>) =>
  Object.entries(when).map(([source, actions]) => [new RegExp(source, 'i'), actions] as const),
)

/** Analyses a step that names a program, in each folder that it may run in, and gives what it prints. */
export function invoke(step: Step, scope: Scope): string {
  const [path = '', ...given] = step.argv
  // rustup's proxies take a toolchain before their own arguments.
  const args = path === 'cargo' && /^\+[\w.-]+$/.test(given[0] ?? '') ? given.slice(1) : given
  const { frame } = step
  const name = baseName(path).replace(GUESS, '')
  // A case-blind disk runs `RM` as `rm`.
  const known = findProgram(name) ?? findProgram(name.toLowerCase())
  const outputs = scope.folders.map((cwd) => {
    const read = readArguments(known?.program ?? STRANGER, args)
    const call: Call = Object.assign(read, { name, args, step, frame, scope, cwd })
    if (!known) runStranger(call, path)
    else {
      if (!isGenuine(call, path) || !findProgram(name)) {
        runStranger({ ...call, args: [], operands: [], options: [] }, path)
      }
      step.words = call.words
      runKnown(call)
    }
    return call.output ?? derivedFrom(`${frame.input}${args.some((arg) => arg.includes(SECRET)) ? SECRET : ''}`)
  })
  return outputs.every((output) => output === outputs[0]) ? (outputs[0] ?? UNKNOWN) : derivedFrom(outputs.join(''))
}

/** Whether a path leads to the program that its last name suggests. */
function isGenuine(call: Call, path: string): boolean {
  if (!path.includes('/')) return true
  const whole = folded(absolute(path.replaceAll(GUESS, ''), call.cwd))
  if (call.frame.line.written.has(whole)) return false
  return holdsInstalledPrograms(parentOf(whole), call.frame) || (LAUNCHERS.test(path) && !/^\/|\.\./.test(path))
}

/** A program that isn't in the table. It is never allowed, but its arguments may show that it should ask. */
function runStranger(call: Call, path: string): void {
  if (isMarked(path.replaceAll(GUESS, ''))) {
    obscure(call, 'runs a program whose name is known only at run time')
    if (/^-(?:rf|fr)$/i.test(call.args[0] ?? '')) runProgram(call, ['rm', ...call.args])
  } else if (!path.includes('/')) emit(call, { kind: 'run', program: path })
  else if (runScriptFile(call, path, call.args)) return
  if (/gaffer/.test(path) && call.args.length > 0) runProgram(call, ['gaffer', ...call.args])
  for (const word of [...call.operands, ...call.options.flatMap((option) => option.values)]) act(call, 'handed', word)
  if (call.doubt) obscure(call, `gives ${call.name} an argument that is known only at run time`)
  if (findWrapped(call)) return
  if (/^[^/]*$|\.sh$|^\/(?:usr|opt)\//.test(path)) findDestruction(call, call.operands)
  else findOwnDestruction(call, path, call.args)
}

function runKnown(call: Call): void {
  if (onlyAsksForHelp(call)) return
  const declared = call.program
  const additions = applyFlags(call)
  const { program } = call
  const isTask = TASK.test(program.does ?? '')

  for (const option of call.options) {
    const { name, spec, values } = option
    if (!spec && isTask && !program.special && program.does !== 'unknown') noteUndeclaredOutput(call, option)
    for (const [at, value] of values.entries()) {
      if (spec?.values) act(call, spec.values[at] ?? 'text', value)
      else if (!spec && !program.inert) act(call, isTask ? 'handed' : 'maybe-read', value)
    }
    if (!spec && (program.strict || program.wraps !== undefined)) call.doubt ??= name
  }
  if (call.doubt && !program.inert) {
    const why = isUnknown(call.doubt)
      ? 'an argument that is known only at run time'
      : `${call.doubt}, an unknown option`
    obscure(call, `gives ${titleOf(call)} ${why}`)
  }

  const actions = [...(verbActions(call) ?? (program.does ? [program.does] : [])), ...additions]
  for (const { when } of [...call.parents, declared]) {
    if (!when) continue
    const text = ` ${call.args.join(' ')}`
    // These patterns may look back and forth along the text.
    call.frame.line.spend(text.length ** 2 / PATTERN_DISCOUNT)
    for (const [pattern, more] of conditionsOf(when)) if (pattern.test(text)) actions.push(more)
  }
  for (const action of new Set(actions)) act(call, action)

  applyOperands(call, isTask)
  if (program.verbs || OPEN_ENDED.test(program.does ?? '')) lookForSigns(call, actions)
  if (call.frame.input?.includes(SECRET) || call.args.some((arg) => arg.includes(SECRET))) noteSecret(call)
  if (program.prints) call.output ??= outputOf(call, program.prints)
  if (program.special) SPECIALS[program.special]?.(call)
  else if (program.wraps !== undefined) runWrapped(call)
  if (program.shows) noteShown(call, {})
  if ([program, ...call.parents].some(({ rehearses }) => rehearses && has(call, rehearses))) takeAsRehearsal(call)
}

/** Nothing is lost, though it may still reach a service. */
function takeAsRehearsal({ step }: Call): void {
  for (const effect of step.effects) {
    if (effect.kind === 'concern' && AVOIDED_BY_REHEARSAL.test(effect.concern)) effect.concern = 'change'
  }
}

/** Where the table leaves a program's subcommands open, its words may still say what it does. */
function lookForSigns(call: Call, actions: readonly string[]): void {
  const { verbs, verbAt, wraps, special } = call.program
  if (actions.includes('destroy') || wraps !== undefined || special) return
  const isNested = call.parents.length > 0 && !verbs
  // Past the verb come names, and a branch may well be called `remove-x`.
  const depth = isNested ? 1 : (verbAt ?? MAX_VERB_DEPTH) + 1
  const isNamed = isNested && call.words.length === call.parents.length
  // Its input is a message or a manifest, more likely than a query.
  const frame = isNested ? { ...call.frame, input: undefined } : call.frame
  // A plug-in has verbs of its own, as in `git annex drop`.
  const further = isNested ? call.operands.slice(depth, Math.min(call.certain, MAX_PLUGIN_DEPTH)) : []
  const words = [...call.operands.slice(0, depth), ...further.filter((word) => /^[a-z]+$/.test(word))]
  findDestruction({ ...call, frame }, isNamed ? [] : words)
  if (!isNested && !actions.includes('query')) findWrapped(call)
}

/** A program that only transforms text prints a secret that it is given. Any other uses it. */
function noteSecret(call: Call): void {
  const { program, frame } = call
  const isPiped = !!frame.input?.includes(SECRET)
  const usesIt = program.does || program.wraps !== undefined || /^(?:nothing|count)$/.test(program.prints ?? '')
  if (frame.line.isTracing && !isPiped) raise(call, 'secret')
  else if (!frame.captured && !usesIt) raise(call, isPiped || program.inert ? 'secret' : 'private')
}

function onlyAsksForHelp({ args, words, operands, options, program, parents }: Call): boolean {
  const last = args.at(-1)
  if (last !== '--help' && (last !== '--version' || args.length > 1)) return false
  if (args.length === words.length + 1) return program.special !== 'script' || parents.length === 0
  return options.length === 1 && operands.length === args.length - words.length - 1 && !!program.verbs
}

/** Lets flags replace the program's fields, and gives the actions that they add. */
function applyFlags(call: Call): string[] {
  const additions: string[] = []
  for (const [name, spec] of new Map(call.options.map((option) => [option.name, option.spec]))) {
    if (typeof spec?.flag === 'string') additions.push(spec.flag)
    else if (spec?.flag && has(call, name)) call.program = { ...call.program, ...spec.flag }
  }
  return additions
}

function verbActions(call: Call): string[] | undefined {
  const { verbs, verbAt } = call.program
  if (!verbs) return undefined
  const leading = call.operands.slice(0, Math.min(call.certain, verbAt === undefined ? MAX_VERB_DEPTH : verbAt + 1))
  const found = verbsOf(verbs).flatMap(([names, actions]) => {
    // A word after an unknown option may be its value: enough to worry, not enough to reassure.
    const candidates =
      actions === 'destroy' && (leading.length === 0 || call.doubt) ? call.operands : leading.slice(verbAt)
    return candidates.some((word) => names.test(word)) ? [actions] : []
  })
  call.words = [...call.words, ...leading]
  return found.length > 0 ? found : undefined
}

function applyOperands(call: Call, isTask: boolean): void {
  const { operands: roles, implied, does, wraps, special, recursive } = call.program
  const usual = does === 'format' ? 'tidy' : 'handed'
  const listed = roles ?? (isTask && !special ? usual : 'text')
  const actions = (recursive ? listed.replace('read', 'search') : listed).split(' ')
  const operands = wraps === undefined ? [...call.operands] : call.operands.slice(0, wraps)
  // ripgrep searches its input when there is one.
  const takesInput = call.name === 'rg' && call.frame.input !== undefined
  if (implied && operands.length < actions.length && !takesInput) operands.push(implied)
  for (const [at, operand] of operands.entries()) act(call, actions[at] ?? actions.at(-1) ?? 'text', operand)
  if (does === 'test') for (const operand of operands) judgeStrayTest(call, operand)
}
