import { deeper, type Step } from './line.ts'
import { DEEP, derivedFrom, isMarked, isPattern, isUnknown, NEXT, TOKEN, UNKNOWN } from './marks.ts'
import { absolute, folded } from './paths.ts'
import { ENVIRONMENT } from './programs/table.ts'
import { either, merge, type Outcome, type Scope, withArguments, withFolders, withVariable } from './scope.ts'
import { sourceScript } from './specials/shells.ts'
import { assign, variableValue } from './variables.ts'
import { asNumber } from './words.ts'

/** A command that changes the shell itself. Builtins that don't, such as `echo`, are in the table of programs. */
type Builtin = (args: string[], scope: Scope, step: Step) => Outcome

const NAME = /^[A-Za-z_]\w*$/
const isOption = (arg: string): boolean => /^[-+]./.test(arg)

function obscured(scope: Scope, step: Step, why: string): Outcome {
  step.effects.push({ kind: 'unknown', why, computed: true })
  return either(scope, UNKNOWN)
}

function printsEnvironment(scope: Scope, step: Step): Outcome {
  step.effects.push({ kind: 'concern', concern: 'environment', action: step.argv[0] ?? '' })
  return either(scope, UNKNOWN)
}

const changeFolder: Builtin = (args, scope, step) => {
  const [target = variableValue('HOME', scope, step.frame), ...more] = args.filter((arg) => arg !== '--')
  const isStackMove = step.argv[0] === 'popd' || (step.argv[0] === 'pushd' && args.length === 0)
  const isKnown = !isStackMove && more.length === 0 && !/^[-+]/.test(target) && !isUnknown(target)
  const previous = target === '-' ? scope.variables.get('OLDPWD') : undefined
  const folders = scope.folders.map((from) => previous ?? (isKnown ? folded(absolute(target, from)) : UNKNOWN))
  const remembered = withVariable(scope, 'OLDPWD', variableValue('PWD', scope, step.frame))
  return {
    ok: withFolders(remembered, folders),
    failed: scope,
    output: step.argv[0] === 'cd' && !previous ? '' : UNKNOWN,
  }
}

const declare: Builtin = (args, scope, step) => {
  const operands = args.filter((arg) => !isOption(arg))
  const options = args.filter(isOption).join('')
  if (/[fF]/.test(options)) return either(scope, UNKNOWN)
  if (operands.length === 0 || options.includes('p')) return printsEnvironment(scope, step)
  if (/[^-+xgaA]/.test(options) || step.argv[0] === 'readonly') {
    obscured(scope, step, 'gives a variable attributes that change later assignments')
  }
  let now = scope
  for (const operand of operands) {
    const [name = '', ...value] = operand.split('=')
    if (!NAME.test(name)) obscured(scope, step, 'sets a variable whose name is not plain')
    else if (value.length > 0) now = assign(name, value.join('='), now, step.frame)
    else if (step.argv[0] !== 'export') now = withVariable(now, name, UNKNOWN)
  }
  // Outside a function `local` fails, and sets nothing.
  const mayFail = step.argv[0] === 'local' && !step.frame.callers
  return either(mayFail ? (merge(scope, now) ?? now) : now)
}

/** Gives each named variable the same value. */
function setAll(names: string[], value: string, scope: Scope, step: Step): Outcome {
  if (!names.every((name) => NAME.test(name))) return obscured(scope, step, 'sets a variable whose name is not plain')
  return either(names.reduce((now, name) => assign(name, value, now, step.frame), scope))
}

const read: Builtin = (args, scope, step) => {
  const names = args.filter((arg, at) => !isOption(arg) && !/^-\w*[dinNptu]$/.test(args[at - 1] ?? ''))
  if (step.argv[0] !== 'read' && args.some((arg) => /^-\w*C/.test(arg))) return obscured(scope, step, 'runs a callback')
  if (args.some((arg) => /^-\w*a\w/.test(arg))) obscured(scope, step, 'sets a variable whose name is not plain')
  const line = (step.frame.input ?? UNKNOWN).trim()
  const isOneItem =
    names.length === 1 && isPattern(line) && !/\s/.test(line) && args.every((arg) => !/^-\w*[nNu]/.test(arg))
  const value = isOneItem && (line.includes(DEEP) || line === TOKEN) ? line : derivedFrom(line)
  return setAll(names.length > 0 ? names : ['REPLY', 'MAPFILE'], value, scope, step)
}

const set: Builtin = (args, scope, step) => {
  if (args.length === 0) return printsEnvironment(scope, step)
  if (args.some((arg) => /^-\w*[kPH]|^(?:keyword|physical|posix)$/.test(arg) || isMarked(arg.charAt(0)))) {
    return obscured(withArguments(scope), step, 'changes how the shell reads commands')
  }
  step.frame.line.isTracing ||= args.some((arg) => /^-\w*x|^xtrace$/.test(arg))
  if (args[0] === '--') return either(withArguments(scope, args.slice(1).join(NEXT)))
  const setsArguments = args.some(
    (arg, at) => arg === '--' || !(isOption(arg) || /^[-+]\w*o$/.test(args[at - 1] ?? '')),
  )
  return either(setsArguments ? withArguments(scope) : scope)
}

const unset: Builtin = (args, scope, step) => {
  const names = args.filter((arg) => !isOption(arg))
  if (!names.every((name) => NAME.test(name)) || names.some((name) => ENVIRONMENT.needed.includes(name))) {
    return obscured(scope, step, 'removes a variable that commands rely on')
  }
  const forget = (now: Scope, name: string): Scope =>
    withVariable(withVariable(now, name, UNKNOWN), `${name}()`, UNKNOWN)
  return either(names.reduce(forget, scope))
}

const leave: Builtin = (_args, scope, step) => {
  step.frame.escapes?.push(scope)
  return either(scope)
}

const evaluate: Builtin = (args, scope, step) => {
  step.isWrapper = true
  return step.frame.line.engine.code(args.slice(args[0] === '--' ? 1 : 0).join(' '), scope, deeper(step.frame))
}

const trap: Builtin = (args, scope, step) => {
  const [code = ''] = args.filter((arg) => !arg.startsWith('-'))
  if (args.length < 2 || args[0] === '-' || code === '') return either(scope, UNKNOWN)
  step.frame.line.traps.push(code)
  return obscured(scope, step, 'sets code to run later')
}

const alias: Builtin = (args, scope, step) => {
  const definitions = args.filter((arg) => arg.includes('=') || isMarked(arg))
  let now = scope
  for (const definition of definitions) {
    const [name = '', ...code] = definition.split('=')
    step.frame.line.traps.push(code.join('=') || definition)
    now = withVariable(now, `alias ${name}`, code.join('='))
  }
  return definitions.length > 0 ? obscured(now, step, 'redefines a command') : either(scope, UNKNOWN)
}

const calculate: Builtin = (args, scope, step) => {
  const names = args.flatMap((arg) => /^(\w+)\s*(?:[-+*/]?=|\+\+|--)/.exec(arg)?.[1] ?? [])
  for (const arg of args) asNumber(arg.replace(/^\w+\s*=/, ''), scope, step.frame)
  return setAll(names, TOKEN, scope, step)
}

const printf: Builtin = (args, scope, step) => {
  const [first = '', second = ''] = args
  if (first.startsWith('-v')) return setAll([first.slice(2) || second], derivedFrom(args.join('')), scope, step)
  if (isUnknown(first.charAt(0)) && args.length > 1) return obscured(scope, step, 'may set a variable')
  return either(scope, step.frame.line.engine.program(step, scope))
}

const named = (names: string, builtin: Builtin): [string, Builtin][] => names.split(' ').map((name) => [name, builtin])

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map([
  ...named('cd chdir pushd popd', changeFolder),
  ...named('export declare typeset local readonly', declare),
  ...named('read mapfile readarray', read),
  ...named('break continue return', leave),
  ...named('source .', sourceScript),
  ...named('exit', () => ({ output: '' })),
  ...named('shift', (_args, scope) => either(withArguments(scope))),
  ...named('getopts', (args, scope, step) => setAll([args[1] ?? '', 'OPTARG'], UNKNOWN, scope, step)),
  ...named('pwd', (_args, scope, step) => either(scope, `${variableValue('PWD', scope, step.frame)}\n`)),
  ['set', set],
  ['unset', unset],
  ['eval', evaluate],
  ['trap', trap],
  ['alias', alias],
  ['let', calculate],
  ['printf', printf],
])
