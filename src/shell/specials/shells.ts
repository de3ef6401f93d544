import { act } from '../actions.ts'
import { type Call, childScope, emit, obscure, pathOf, raise, runShell } from '../call.ts'
import { deeper, type Step } from '../line.ts'
import { DOWNLOADED, GUESS, isMarked, isPattern, isUnknown, NEXT, UNKNOWN } from '../marks.ts'
import { has } from '../options.ts'
import { absolute, baseName, folded, isWithin } from '../paths.ts'
import { lazyPattern, namePattern } from '../patterns.ts'
import { ENVIRONMENT } from '../programs/table.ts'
import { after, either, merge, type Outcome, type Scope, withArguments, withVariable } from '../scope.ts'
import { findDestruction } from '../signs.ts'
import { conventionOf } from '../tasks/task.ts'
import { touch } from '../touch.ts'

const MAX_SCRIPT_LENGTH = 50_000
const SHELL_SHEBANG = /^#!\s*(?:\/usr)?\/bin\/(?:env +)?(?:ba|z|da|k)?sh\b/
const BUILT_TEST = /^\/(?:\w+-)?(?:build|out)[\w-]*\/(?:[\w-]+\/)*(?:test_\w+|(?:[\w-]+[_-]|unit|run)?tests?)$/
const activators = lazyPattern(() => namePattern(ENVIRONMENT.activators))

function scopeWith(call: Call, name: string, args: readonly string[]): Scope {
  const named = withVariable(withVariable(childScope(call), '0', name), 'BASH_SOURCE', name)
  return withArguments(named, isPattern(name) ? UNKNOWN : args.join(NEXT))
}

export function shell(call: Call): void {
  const [first, ...rest] = call.operands
  const { input } = call.frame
  if (has(call, '-i') && call.step.effects.some(({ kind }) => kind === 'network')) raise(call, 'run-download')
  call.frame.line.isTracing ||= has(call, '-x')
  const onlyParses = has(call, '-n') && !call.args.includes('+n') && !has(call, '-i')
  if (onlyParses) act(call, has(call, '-c') ? 'look' : 'read', first ?? '-')
  else if (has(call, '-c')) {
    call.step.isWrapper = true
    call.output = runShell(call, first ?? '', {}, scopeWith(call, rest[0] ?? call.name, rest.slice(1)))
  } else if (first !== undefined && first !== '-' && first !== '/dev/stdin' && !has(call, '-s')) {
    if (!runScriptFile(call, first, rest, true)) findDestruction({ ...call, name: baseName(first), args: rest }, rest)
  } else if (input === undefined) raise(call, 'interactive')
  else if (input.includes(UNKNOWN) && input.replaceAll(UNKNOWN, '').trim() === '') raise(call, 'run-input')
  else {
    call.step.isWrapper = true
    call.output = runShell(call, input, { input: UNKNOWN }, scopeWith(call, call.name, call.operands))
  }
}

/** `at` runs its input later. */
export function deferred(call: Call): void {
  if (call.frame.input) runShell(call, call.frame.input)
}

/** Judges a file that is run by its body, if it is a shell script that can be seen. Tells whether it was. */
export function runScriptFile(call: Call, given: string, args: readonly string[], isShell = false): boolean {
  const { line, remote, callers = [] } = call.frame
  const path = pathOf(call, given.replaceAll(GUESS, ''))
  const { root } = line
  const isOurs = !remote && !isMarked(path) && !path.includes('/..') && isWithin(path, root)
  const fresh = line.written.get(path)
  // Running a compiled test by hand does no more than its test runner would.
  if (isOurs && !isShell && fresh === undefined && BUILT_TEST.test(path.slice(root.length))) {
    act(call, 'test list', path)
    return false
  }
  if (fresh?.includes(DOWNLOADED)) raise(call, 'run-download')
  const mayBeShell = isShell || /^[^.]*$|\.(?:ba|z)?sh$/.test(baseName(path))
  const isVisible = mayBeShell && !remote && !isMarked(path) && !callers.includes(path)
  const text = fresh ?? (isVisible ? line.file(path) : undefined)
  const isScript = text !== undefined && text.length < MAX_SCRIPT_LENGTH && text !== UNKNOWN && !text.includes('\0')
  const isLegible =
    isScript && !callers.includes(path) && (isShell || SHELL_SHEBANG.test(text) || (!!fresh && !text.startsWith('#!')))

  const task = isOurs && !fresh ? conventionOf(baseName(path).replace(/\.\w+$/, '')) : undefined
  // As with a package's script, the name decides where there is no body.
  if (task && isVisible && text === undefined && path.endsWith('.sh')) {
    act(call, `${task} read`, path)
    return false
  }
  if (isMarked(path) || (text === UNKNOWN && isShell)) obscure(call, `runs ${given}, whose text can't be seen`)
  else if (!isLegible || fresh || !isOurs) emit(call, { kind: 'run', program: given, script: fresh ? undefined : path })
  if (!isLegible) return false

  if (task) act(call, task)
  else if (line.hasSwitchedFiles()) obscure(call, 'runs a script that an earlier step may have changed')
  if (!fresh) touch(call.step, { kind: 'read', path })
  const origin = fresh ? call.frame.origin : task ? 'task' : (call.frame.origin ?? 'script')
  runShell(call, text, { origin, callers: [...callers, path] }, scopeWith(call, given, args))
  return true
}

/** `source FILE` runs a file in this very shell. */
export function sourceScript([given = '', ...args]: string[], scope: Scope, step: Step): Outcome {
  const { line, callers = [], remote } = step.frame
  const { root } = line
  const { home } = line.where
  let end: Scope | undefined = scope
  for (const folder of scope.folders) {
    const path = given === '/dev/stdin' ? given : folded(absolute(given.replaceAll(GUESS, ''), folder))
    const fresh = given === '/dev/stdin' ? (step.frame.input ?? UNKNOWN) : line.written.get(path)
    const name = isWithin(path, root) ? `.${path.slice(root.length)}` : path.replace(home, '~')
    if (fresh === undefined && !isUnknown(path) && activators().test(name)) {
      touch(step, { kind: 'read', path })
      continue
    }
    step.effects.push({ kind: 'unknown', why: 'runs a file that can change the shell', computed: true })
    const isEnvironment = baseName(path).startsWith('.')
    const text = fresh ?? (isEnvironment || remote || isMarked(path) ? undefined : line.file(path))
    if (text === undefined || text.length > MAX_SCRIPT_LENGTH || callers.includes(path)) continue
    const origin = step.frame.origin ?? (fresh ? undefined : 'script')
    const frame = deeper(step.frame, { origin, callers: [...callers, path] })
    end = merge(end, after(line.engine.code(text, args.length > 0 ? withArguments(scope) : scope, frame)))
  }
  return either(end ?? scope, UNKNOWN)
}
