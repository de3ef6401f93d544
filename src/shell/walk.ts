import type * as Syntax from 'unbash'
import { runCommand } from './command.ts'
import { deeper, type Frame } from './line.ts'
import { derivedFrom, GUESS, TOKEN, UNKNOWN } from './marks.ts'
import { applyRedirects, finishRedirects } from './redirects.ts'
import { after, either, isSame, merge, type Outcome, type Scope, withVariable } from './scope.ts'
import { assign, hasLiveSubscript } from './variables.ts'
import { arithmetic, asNumber, fieldsOf, textOf } from './words.ts'

type Node = Syntax.PipelineNode | Syntax.AndOr | Syntax.CompoundList

/** Follows the shell's control flow through a node, recording each command that may run. */
export function walk(node: Node, scope: Scope, frame: Frame): Outcome {
  switch (node.type) {
    case 'Command':
      return runCommand(node, scope, frame)
    case 'CompoundList':
      return walkList(node.commands, scope, frame)
    case 'AndOr':
      return walkAndOr(node, scope, frame)
    case 'Pipeline':
      return walkPipeline(node, scope, frame)
    case 'BraceGroup':
      return walk(node.body, scope, frame)
    case 'Subshell':
      return either(scope, walk(node.body, scope, frame).output)
    case 'Coproc':
      return either(scope, walk(node.body, scope, deeper(frame, { input: UNKNOWN, unordered: true })).output)
    case 'Redirected': {
      const step = frame.line.begin([], frame)
      const streams = applyRedirects(node.redirects, step, scope)
      const appends = frame.appends || streams.targets?.some((target) => target.appends)
      const outcome = walk(node.command, scope, { ...frame, input: streams.input, appends })
      return { ...outcome, output: finishRedirects(streams, outcome.output, frame) }
    }
    case 'If':
      return walkIf(node, scope, frame)
    case 'Case':
      return walkCase(node, scope, frame)
    case 'For':
    case 'Select':
      return walkFor(node, scope, frame)
    case 'While':
      return loop(scope, frame, (entry, inner) => {
        const tested = walk(node.clause, entry, inner)
        const body = walk(node.body, (node.kind === 'while' ? tested.ok : tested.failed) ?? entry, inner)
        return { ok: after(body), failed: after(tested), output: tested.output + body.output }
      })
    case 'ArithmeticFor': {
      const counted = [node.initialize, node.test, node.update].reduce((now, each) => count(each, now, frame), scope)
      return loop(counted, frame, (entry, inner) => walk(node.body, entry, inner))
    }
    case 'ArithmeticCommand':
      return either(count(node.expression, scope, frame))
    case 'TestCommand':
      walkTest(node.expression, scope, frame)
      return either(scope)
    case 'Function': {
      const { functions } = frame.line
      functions.set(node.name.value, [...new Set(functions.get(node.name.value)).add(node)])
      // A script's unused functions are no part of this line.
      if (frame.origin) frame.line.called.add(node)
      return { ok: withVariable(scope, `${node.name.value}()`, 'defined'), output: '' }
    }
  }
}

export function walkList(statements: readonly Syntax.Statement[], scope: Scope, frame: Frame): Outcome {
  let last = either(scope)
  let now = scope
  let output = ''
  for (const { command, background } of statements) {
    // What follows an `exit` is judged all the same.
    now = after(last) ?? now
    last = background
      ? either(now, walk(command, now, { ...frame, unordered: true }).output)
      : walk(command, now, frame)
    output += last.output
  }
  return { ...last, output }
}

function walkAndOr(node: Syntax.AndOr, scope: Scope, frame: Frame): Outcome {
  let total: Outcome = { ok: scope, output: '' }
  const outputs: string[] = []
  for (const [at, command] of node.commands.entries()) {
    const onFailure = node.operators[at - 1] === '||'
    const own = at > 0 ? { ...frame, followsSuccess: !onFailure } : frame
    const next = walk(command, (onFailure ? total.failed : total.ok) ?? after(total) ?? scope, own)
    if (next.output) outputs.push(at > 0 ? next.output.replace(/\n?$/, `${GUESS}$&`) : next.output)
    total = onFailure
      ? { ok: merge(total.ok, next.ok), failed: next.failed, output: '' }
      : { ok: next.ok, failed: merge(total.failed, next.failed), output: '' }
  }
  return { ...total, output: outputs.length > 1 ? derivedFrom(outputs.join('')) : (outputs[0] ?? '') }
}

function walkPipeline(node: Syntax.Pipeline, scope: Scope, frame: Frame): Outcome {
  let last: Outcome | undefined
  for (const [at, command] of node.commands.entries()) {
    const errors = node.operators[at - 1] === '|&' ? UNKNOWN : ''
    last = walk(command, scope, last ? { ...frame, input: last.output + errors } : frame)
  }
  if (!last) return either(scope)
  // The last command runs in this shell under zsh, and in a subshell under bash.
  if (node.commands.length > 1) return either(merge(scope, after(last)) ?? scope, last.output)
  const isNegated = node.prefixes.filter((prefix) => prefix.type === 'Negation').length % 2 === 1
  return isNegated ? { ok: last.failed, failed: last.ok, output: last.output } : last
}

/** The end of a choice among branches. */
function anyOf(branches: readonly Outcome[]): Outcome {
  const scope = branches.map(after).reduce(merge, undefined)
  const output = branches.map((branch) => branch.output).join('')
  return { ok: scope, failed: scope, output: output && derivedFrom(output) }
}

function walkIf(node: Syntax.If, scope: Scope, frame: Frame): Outcome {
  const branches: Outcome[] = []
  let rest = scope
  for (const branch of [node, ...node.elif]) {
    const tested = walk(branch.clause, rest, frame)
    branches.push({ output: tested.output }, walk(branch.then, tested.ok ?? rest, frame))
    rest = tested.failed ?? rest
  }
  return anyOf([...branches, node.else ? walk(node.else, rest, frame) : either(rest)])
}

function walkCase(node: Syntax.Case, scope: Scope, frame: Frame): Outcome {
  textOf(node.word, scope, frame)
  const branches = [either(scope)]
  let entry = scope
  for (const item of node.items) {
    for (const pattern of item.pattern) textOf(pattern, entry, frame)
    const outcome = walk(item.body, entry, frame)
    branches.push(outcome)
    if (item.terminator?.endsWith('&')) entry = merge(entry, after(outcome)) ?? entry
  }
  return anyOf(branches)
}

function walkFor(node: Syntax.For | Syntax.Select, scope: Scope, frame: Frame): Outcome {
  const listed = node.wordlist?.flatMap((word) => fieldsOf(word, scope, frame))
  const items = listed?.length && node.type === 'For' ? listed : [UNKNOWN]
  return loop(scope, frame, (entry, inner) =>
    anyOf(items.map((item) => walk(node.body, assign(node.name.value, item, entry, inner), inner))),
  )
}

/** Walks a loop's body again until a turn changes nothing more. Merging only loses knowledge, so that comes soon. */
function loop(scope: Scope, frame: Frame, turn: (entry: Scope, frame: Frame) => Outcome): Outcome {
  for (let entry = scope; ; ) {
    const escapes: Scope[] = []
    const outcome = turn(entry, deeper(frame, { unordered: true, escapes }))
    frame.escapes?.push(...escapes)
    const next = [after(outcome), ...escapes].reduce(merge, entry) ?? entry
    if (isSame(entry, next)) return either(next, outcome.output && derivedFrom(outcome.output))
    entry = next
  }
}

function count(expression: Syntax.ArithmeticExpression | undefined, scope: Scope, frame: Frame): Scope {
  return arithmetic(expression, scope, frame).reduce((now, name) => withVariable(now, name, TOKEN), scope)
}

function walkTest(node: Syntax.TestExpression, scope: Scope, frame: Frame): void {
  if (node.type === 'TestLogical') for (const operand of node.operands) walkTest(operand, scope, frame)
  else if (node.type === 'TestNot') walkTest(node.operand, scope, frame)
  else if (node.type === 'TestGroup') walkTest(node.expression, scope, frame)
  else {
    for (const word of node.type === 'TestUnary' ? [node.operand] : [node.left, node.right]) {
      const text = textOf(word, scope, frame)
      if (/^-(?:eq|ne|[lg][te]|v)$/.test(node.operator) || hasLiveSubscript(text)) asNumber(text, scope, frame)
    }
  }
}
