import {
  type ArithmeticExpression,
  forEachChild,
  type ParameterExpansionPart,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash'
import { expandBraces, MAX_ALTERNATIVES } from './braces.ts'
import { deeper, type Frame } from './line.ts'
import { DEEP, derivedFrom, isMarked, isUnknown, LOOSE, markGlob, NEXT, ONE, STAR, TOKEN, UNKNOWN } from './marks.ts'
import type { Scope } from './scope.ts'
import { hasLiveSubscript, variableValue } from './variables.ts'

const FIRST_PIPE = 1000
const MAX_BRACE_LENGTH = 2000
const GLOBSTAR = new RegExp(`(?<=^|/)${STAR}${STAR}(?=/)`, 'g')

/** The arguments that a word becomes. Substitutions in it are analysed on the way. */
export function fieldsOf(word: Word, scope: Scope, frame: Frame): string[] {
  // In zsh `=name` is the path of that program.
  if (/^=\w+$/.test(word.text)) return [UNKNOWN]
  if (!word.parts) return [word.text.startsWith('~') ? withHome(word.value, scope, frame) : word.value]
  let texts = ['']
  for (const part of word.parts) {
    const choices =
      part.type === 'BraceExpansion'
        ? choicesOf(part, scope, frame)
        : [unquoted(part, word.parts.length === 1, scope, frame)]
    const isTooMany = texts.length * choices.length > MAX_ALTERNATIVES
    texts = isTooMany ? [LOOSE] : texts.flatMap((text) => choices.map((choice) => text + choice))
  }
  const isQuoted = word.parts.some((part) => part.type.endsWith('Quoted') && !/[$[{]@/.test(part.text))
  return texts.flatMap((whole) => {
    frame.line.spend(whole.length)
    const text = /^[~{]/.test(word.text) ? withHome(whole, scope, frame) : whole
    if (!isMarked(text)) return text || isQuoted ? [text] : []
    return text.replace(GLOBSTAR, DEEP).split(NEXT).filter(Boolean)
  })
}

/** A word's text where the shell doesn't split it, as in an assignment. */
export function textOf(word: Word, scope: Scope, frame: Frame): string {
  const text = word.parts ? joined(word.parts, scope, frame) : word.value
  return word.text.startsWith('~') ? withHome(text, scope, frame) : text
}

export function joined(parts: readonly WordPart[], scope: Scope, frame: Frame): string {
  let text = ''
  for (const part of parts) text += quoted(part, scope, frame)
  frame.line.spend(text.length)
  return text
}

function withHome(text: string, scope: Scope, frame: Frame): string {
  return text.replace(/^~[^/]*/, (tilde) => {
    if (tilde === '~' || tilde === '~+') return variableValue(tilde === '~' ? 'HOME' : 'PWD', scope, frame)
    return tilde === '~root' ? '/root' : UNKNOWN
  })
}

function choicesOf(part: WordPart & { type: 'BraceExpansion' }, scope: Scope, frame: Frame): string[] {
  if (part.parts) joined(part.parts, scope, frame)
  const isPlain = part.text.length < MAX_BRACE_LENGTH && !/["'\\$`]/.test(part.text)
  return (isPlain && expandBraces(part.text)?.map(markGlob)) || [LOOSE]
}

function unquoted(part: WordPart, isAlone: boolean, scope: Scope, frame: Frame): string {
  const text = quoted(part, scope, frame)
  switch (part.type) {
    case 'Glob':
      return part.kind === 'star' ? STAR.repeat(Math.min(part.text.length, 2)) : ONE
    case 'ExtendedGlob':
      // In zsh the same spelling is a qualifier, which can run code.
      return LOOSE
    case 'SimpleExpansion':
    case 'ParameterExpansion':
    case 'CommandExpansion': {
      // Only the first of many names is joined to the text before it, and only the last to the text after it.
      const isMany = !isAlone && part.type === 'CommandExpansion' && text.includes(STAR)
      const items = isMany ? `${text} ${text} ${text}` : text
      return markGlob(items).replace(/\s+/g, NEXT) + (isUnknown(text) ? LOOSE : '')
    }
    default:
      return text
  }
}

function quoted(part: WordPart, scope: Scope, frame: Frame): string {
  const { line } = frame
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return part.value
    case 'AnsiCQuoted':
      return isMarked(part.value) || part.value.includes('\0') ? UNKNOWN : part.value
    case 'DoubleQuoted':
    case 'LocaleString':
      return joined(part.parts, scope, frame)
    case 'SimpleExpansion':
      return itemOf(part.text.slice(1), undefined, scope, frame)
    case 'ParameterExpansion':
      return parameter(part, scope, deeper(frame))
    case 'CommandExpansion':
      // `${ …; }` runs in this very shell.
      if (part.text.startsWith('${')) line.obscure(frame, 'runs a substitution that can change the shell')
      return withoutFinalNewlines(line.engine.tree(part.script, scope, deeper(frame, { captured: true })).output)
    case 'ArithmeticExpansion':
      arithmetic(part.expression, scope, frame)
      return TOKEN
    case 'ProcessSubstitution': {
      const path = `/dev/fd/${FIRST_PIPE + line.written.size}`
      const input = part.operator === '>' ? UNKNOWN : frame.input
      line.written.set(path, UNKNOWN)
      line.written.set(path, line.engine.tree(part.script, scope, deeper(frame, { input })).output)
      return path
    }
    default:
      if (part.parts) joined(part.parts, scope, frame)
      return part.text
  }
}

function withoutFinalNewlines(text: string): string {
  let end = text.length
  while (text[end - 1] === '\n') end -= 1
  return text.slice(0, end)
}

function itemOf(name: string, index: string | undefined, scope: Scope, frame: Frame): string {
  const value = variableValue(name, scope, frame)
  if (name === '@' || name === '*' || index === '@' || index === '*') return value
  // Bash counts items from 0 and zsh from 1.
  return index !== undefined || value.includes(NEXT) ? derivedFrom(value) : value
}

function parameter(part: ParameterExpansionPart, scope: Scope, frame: Frame): string {
  const { operation, index, prefix } = part
  if (index && !/^[@*]$/.test(index.text)) asNumber(textOf(index, scope, frame), scope, frame)
  const value = itemOf(part.parameter, index?.text, scope, frame)
  const operands: string[] = []
  if (operation) forEachChild(operation, (word) => operands.push(textOf(word as Word, scope, frame)))

  if (prefix === '!' || operation?.type === 'Unknown' || operation?.type === 'Transform') {
    frame.line.obscure(frame, 'expands a variable in a way that can run code', true)
    return UNKNOWN
  }
  if (prefix === '#') return TOKEN
  if (!operation) return value
  if (operation.type === 'Slice') for (const operand of operands) asNumber(operand, scope, frame)
  const [operand = ''] = operands
  if (operation.type === 'Remove') return trimmed(value, operation.operator, operand)
  if (operation.type !== 'Default') return derivedFrom(value)
  if (operation.operator.endsWith('+')) return derivedFrom(operand)
  const isSet = value !== '' && !isUnknown(value)
  if (operation.operator.endsWith('=') && !isSet) frame.line.obscure(frame, 'sets a variable while expanding it', true)
  return isSet ? value : derivedFrom(value + operand)
}

/** `${name%suffix}` and `${name#prefix}`, for plain text. */
function trimmed(value: string, operator: string, affix: string): string {
  if (isMarked(value + affix) || /[*?[\\]/.test(affix)) return derivedFrom(value)
  if (operator.startsWith('#')) return value.startsWith(affix) ? value.slice(affix.length) : value
  return value.endsWith(affix) ? value.slice(0, value.length - affix.length) : value
}

/** Notes text that the shell would evaluate as arithmetic, where it could run a command or set a variable. */
export function asNumber(text: string, scope: Scope, frame: Frame): void {
  const values = [text, ...(text.match(/[A-Za-z_]\w*/g) ?? []).map((name) => scope.variables.get(name) ?? '')]
  if (values.some((value) => isUnknown(value) || hasLiveSubscript(value) || /\w=[^=]/.test(value))) {
    frame.line.obscure(frame, 'does arithmetic on text that could hold a command', true)
  }
}

/** Analyses an expression, and gives the names that it sets. */
export function arithmetic(expression: ArithmeticExpression | undefined, scope: Scope, frame: Frame): string[] {
  const assigned: string[] = []
  const pending: SyntaxNode[] = expression ? [expression] : []
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'ArithmeticCommandExpansion') {
      asNumber(frame.line.engine.tree(node.script, scope, deeper(frame)).output, scope, frame)
    } else if (node.type === 'ArithmeticWord') {
      asNumber(node.parts ? joined(node.parts, scope, frame) : node.value, scope, frame)
    } else {
      const target = targetOf(node)
      if (target?.type === 'ArithmeticWord') assigned.push(target.value)
      // A plain assignment doesn't evaluate what the variable held.
      const isSetOnly =
        target?.type === 'ArithmeticWord' && /^\w+$/.test(target.value) && 'operator' in node && node.operator === '='
      forEachChild(node, (next) => (isSetOnly && next === target) || pending.push(next))
    }
  }
  // An expansion can't hand its assignments back, so text that is relied on later must not change here.
  const isText = (name: string): boolean => /[^\d\ufdd0-\ufdd4]/.test(scope.variables.get(name) ?? '')
  if (assigned.some((name) => isText(name) || /^[A-Z_]{3,}$/.test(name))) {
    frame.line.obscure(frame, 'sets a variable in arithmetic', true)
  }
  return assigned
}

function targetOf(node: SyntaxNode): ArithmeticExpression | undefined {
  if (node.type === 'ArithmeticUnary' && ['++', '--'].includes(node.operator)) return node.operand
  return node.type === 'ArithmeticBinary' && /^(?:[^=!<>]?|<<|>>)=$/.test(node.operator) ? node.left : undefined
}
