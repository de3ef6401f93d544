import type { Assignment, Command } from 'unbash'
import { BUILTINS } from './builtins.ts'
import { quote } from './call.ts'
import { deeper, type Frame, type Step } from './line.ts'
import { derivedFrom, GUESS, isUnknown, NEXT, UNKNOWN } from './marks.ts'
import { applyRedirects, finishRedirects } from './redirects.ts'
import { after, either, merge, type Outcome, type Scope, withArguments, withVariable } from './scope.ts'
import { assign, variableValue } from './variables.ts'
import { asNumber, fieldsOf, textOf } from './words.ts'

/** Analyses a simple command: its assignments, words and redirects, and then whatever it names. */
export function runCommand(node: Command, scope: Scope, frame: Frame): Outcome {
  const assignments = node.prefix.filter((item) => item.type === 'Assignment')
  let exported = scope
  // In `A=1 echo $A` the shell takes the old value and the author means the new one, so neither is relied on.
  let doubted = scope
  for (const assignment of assignments) {
    const value = assignedValue(assignment, exported, frame)
    const isReadSeparator = assignment.name === 'IFS' && node.name?.value === 'read'
    if (!isReadSeparator) exported = assign(assignment.name, value, exported, frame)
    if (node.name) doubted = withVariable(doubted, assignment.name, derivedFrom(value))
  }

  const argv = node.name ? fieldsOf(node.name, doubted, frame) : []
  for (const arg of node.args) {
    if (arg.type === 'Assignment') argv.push(`${arg.name}=${assignedValue(arg, doubted, frame)}`)
    else for (const field of fieldsOf(arg, doubted, frame)) argv.push(field)
  }
  const step = frame.line.begin(argv, frame)
  const streams = applyRedirects(node.redirects, step, doubted)
  if (streams.input !== frame.input) step.frame = { ...frame, input: streams.input }
  const isSure =
    assignments.length > 0 && assignments.every(({ name }) => !isUnknown(exported.variables.get(name) ?? ''))
  const assigned: Outcome = isSure ? { ok: exported, output: '' } : either(exported)
  const outcome = argv.length > 0 ? dispatch(step, doubted, exported) : assigned
  // A redirect that fails keeps the command from running.
  const failed = node.redirects.length > 0 ? merge(outcome.failed, scope) : outcome.failed
  return { ok: outcome.ok, failed, output: finishRedirects(streams, outcome.output, frame) }
}

function assignedValue({ name, value, index, append }: Assignment, scope: Scope, frame: Frame): string {
  const isList = value.type === 'ArrayValue'
  const text = isList
    ? value.elements.flatMap((word) => fieldsOf(word, scope, frame).map((item) => item || GUESS)).join(NEXT)
    : textOf(value, scope, frame)
  if (index) asNumber(textOf(index, scope, frame), scope, frame)
  // A plain value replaces only an array's first item.
  const keepsItems = !isList && !append && !!scope.variables.get(name)?.includes(NEXT)
  if (index || keepsItems || (isList && text.includes(']='))) return `${derivedFrom(text)}${text}`
  return append ? `${variableValue(name, scope, frame)}${isList ? NEXT : ''}${text}` : text
}

function dispatch(step: Step, scope: Scope, exported: Scope): Outcome {
  const { frame } = step
  const [name = '', ...args] = step.argv
  const alias = scope.variables.get(`alias ${name}`)
  if (alias) {
    const inside = withVariable(scope, `alias ${name}`, '')
    frame.line.engine.code([alias, ...args.map(quote)].join(' '), inside, deeper(frame))
  }
  if (!frame.line.functions.has(name)) return runNamed(step, scope, exported)
  const outcomes = callFunction(step, exported)
  // The definition may have been skipped, and then the program of that name runs.
  if (scope.variables.get(`${name}()`) === 'defined') step.isWrapper = true
  else outcomes.push(runNamed(step, scope, exported))
  const output = outcomes.map((outcome) => outcome.output).join('')
  const end = outcomes.map(after).reduce(merge, scope === exported ? undefined : scope) ?? scope
  return either(withArguments(end, scope.variables.get('@')), outcomes.length > 1 ? derivedFrom(output) : output)
}

function runNamed(step: Step, scope: Scope, exported: Scope): Outcome {
  const { frame, argv } = step
  const [name = '', next = ''] = argv
  if ((name === 'builtin' || name === 'command') && BUILTINS.has(next)) {
    step.isWrapper = true
    return runNamed(frame.line.begin(argv.slice(1), deeper(frame)), scope, exported)
  }
  const builtin = BUILTINS.get(name)
  if (!builtin) return either(scope, frame.line.engine.program(step, exported))
  return builtin(argv.slice(1), name === 'eval' && scope !== exported ? (merge(scope, exported) ?? scope) : scope, step)
}

function callFunction(step: Step, scope: Scope): Outcome[] {
  const { frame } = step
  const { line, callers = [] } = frame
  const [name = '', ...args] = step.argv
  if (callers.includes(name)) {
    if (frame.unordered && frame.input !== undefined) {
      step.effects.push({ kind: 'concern', concern: 'fork-bomb', action: name })
    } else step.effects.push({ kind: 'unknown', why: 'calls itself', computed: true })
    return [either(scope, UNKNOWN)]
  }
  return (line.functions.get(name) ?? []).map((definition) => {
    line.called.add(definition)
    const escapes: Scope[] = []
    const inner = deeper(frame, { callers: [...callers, name], escapes })
    const outcome = line.engine.body(definition.body, withArguments(scope, args.join(NEXT)), inner)
    // A variable may have been local, so what the body made of it can't be relied on afterwards.
    const end = [after(outcome), ...escapes].reduce(merge, scope) ?? scope
    return either(end, escapes.length > 0 ? derivedFrom(outcome.output) : outcome.output)
  })
}
