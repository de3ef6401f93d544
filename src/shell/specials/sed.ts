import { act } from '../actions.ts'
import { type Call, obscure, runShell } from '../call.ts'
import { isUnknown } from '../marks.ts'
import { has, valuesOf } from '../options.ts'

const ADDRESS =
  /(?:[\s;,!{}\d$~+\ufdd4]|\/(?:\\[\s\S]|\[\^?\]?[^\]\n]*\]|[^\\/[\n])*\/[IM]*|\\(.)(?:\\[\s\S]|(?!\1)[^\\\n])*\1[IM]*)*/y
const REST_OF_LINE = /(?:\\\n|[^\n])*/y
const BRACKETS = /\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]/y
/** Scripts that leave next to nothing of a file. */
export const EMPTIES =
  /^\s*(?:(?:(?:1,\$|\/[.^]\*?\/)\s*)?(?:d[\s;]*$|c[ \\])|\d*\s*[qQ](?![a-z])|s([^\w\s])\^?\.\\?[*+]\$?\1\1)/
const LABEL = /[^;\n]*/y
const FLAGS = /[gpiImM\d\ufdd4 ]*/y

export function sed(call: Call): void {
  const operands = [...call.operands]
  const isInPlace = has(call, '-i -I --in-place')
  // On macOS the backup's suffix is an argument of its own.
  const suffixes = valuesOf(call, '-i -I --in-place')
  const hasScriptOption = has(call, '-e --expression -f --file')
  const hasSpare = operands.length > (hasScriptOption ? 1 : 2)
  if (isInPlace && hasSpare && suffixes.length === 0 && /^(?:\.\w+)?$/.test(operands[0] ?? '-')) operands.shift()
  if (suffixes.some((suffix) => suffix.includes('/'))) obscure(call, 'keeps a backup somewhere else')
  const scripts = valuesOf(call, '-e --expression')
  const script = hasScriptOption ? scripts.join('\n') : (operands.shift() ?? '')
  if (isUnknown(script) || !scan(call, script)) obscure(call, 'runs a sed script that may run commands')
  const keepsLittle = has(call, '-n --quiet --silent') || EMPTIES.test(script)
  const change = keepsLittle ? 'write' : 'edit'
  for (const file of operands) act(call, isInPlace ? change : 'read', file)
}

/** Finds the files that a script reads and writes. False when it may run something, or isn't understood. */
function scan(call: Call, script: string): boolean {
  let at = 0
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at
    const text = pattern.exec(script)?.[0] ?? ''
    at += text.length
    return text
  }
  const skipTo = (delimiter: string | undefined, isRegex = false): boolean => {
    while (at < script.length && script[at] !== delimiter) {
      if (isRegex && script[at] === '[') {
        if (!take(BRACKETS)) return false
      } else at += script[at] === '\\' ? 2 : 1
    }
    return at++ < script.length
  }
  for (take(ADDRESS); at < script.length; take(ADDRESS)) {
    const command = script.charAt(at++)
    if ('sy'.includes(command)) {
      const delimiter = script[at++]
      if (!skipTo(delimiter, command === 's') || !skipTo(delimiter)) return false
      take(FLAGS)
      if (!/^[;\n}w#]?$/.test(script.charAt(at))) return false
    } else if ('wWrR'.includes(command)) act(call, 'wW'.includes(command) ? 'write' : 'read', take(REST_OF_LINE).trim())
    else if ('aic'.includes(command)) take(REST_OF_LINE)
    else if (command === '#') take(/[^\n]*/y)
    else if (':btT'.includes(command)) {
      if (/\S\s+\S/.test(take(LABEL).replaceAll('}', ''))) return false
    } else if (command === 'e') {
      runShell(call, take(REST_OF_LINE))
      return false
    } else if (!'pPdDnNgGhHxlqQz=F'.includes(command)) return false
  }
  return true
}
