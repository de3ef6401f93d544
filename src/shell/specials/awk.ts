import { act } from '../actions.ts'
import { type Call, obscure, raise, runShell } from '../call.ts'
import { isUnknown } from '../marks.ts'
import { has, valuesOf } from '../options.ts'

/** Strings, comments, and regular expressions where one can start. */
const LITERALS =
  /"(?:\\.|[^"\\\n])*"|#.*|(?<=(?:^|[(,~!&|{};=?:\n]|printf?)[ \t]{0,40})\/(?:\\.|\[[^\]\n]{0,80}\]|[^/\\[\n])*\//g
/** A string that is given to `system`, read from with `getline`, or printed into a shell. */
const COMMANDS = /\bsystem\s*\(\s*"([^"\\]*)"|"([^"\\]{1,500})"\s*\|\s*(?:getline|"(?:\/bin\/)?(?:ba)?sh")/g
const MAX_PARENTHESES = 8

export function awk(call: Call): void {
  const operands = [...call.operands]
  const sources = valuesOf(call, '-e --source')
  const program = sources.length > 0 || has(call, '-f --file') ? sources.join('\n') : (operands.shift() ?? '')
  const isInPlace = valuesOf(call, '-i --include').includes('inplace')
  if (valuesOf(call, '-i --include').some((name) => name !== 'inplace')) act(call, 'runs')
  // In place, a program that prints nothing empties the file.
  const perLine = program.replace(LITERALS, '_').replace(/\bEND\s*\{[^{}]*\}/, '{}')
  const isSilent = !has(call, '-f --file') && !perLine.includes('print') && /^0?$|\};?$/.test(perLine.trim())
  const change = isSilent ? 'write' : 'edit'
  for (const file of operands) if (!/^\w+=/.test(file)) act(call, isInPlace ? change : 'read', file)

  for (const [, ...commands] of program.matchAll(COMMANDS)) runShell(call, commands.join(''))
  for (const [, sign, file = ''] of program.matchAll(
    /\bprintf?\b[^;}\n>]{0,200}(>>?)\s*"([\w./~-]+)"\s*(?:[;}\n]|$)/g,
  )) {
    act(call, sign === '>' ? 'write' : 'edit', file)
  }
  if (/\bENVIRON\b/.test(program)) raise(call, 'environment')
  if (isUnknown(program) || mayReachOut(program)) {
    obscure(call, 'runs an awk program that may write files or run commands')
  }
}

function mayReachOut(program: string): boolean {
  if (/\b(?:system\s*\(|system\s*\\|ARGV|SYMTAB)/.test(program)) return true
  // After these a slash may divide or start a pattern, and the two readings hide different things.
  if (/(?:\)|\b(?:else|do|return))\s{0,40}\/[^/\n]{0,200}["#]/.test(program)) return true
  let code = program.replace(LITERALS, '_').replace(/(\\|,|&&|\|\||[?:])[ \t]*\n/g, ' ')
  if (/["@]|(?<!\|)\|(?!\|)|\bgetline\b[^;}\n]{0,200}</.test(code)) return true
  // Inside parentheses `>` compares.
  for (let depth = 0; depth < MAX_PARENTHESES; depth += 1) code = code.replace(/\([^(){};]*\)/g, ' _')
  return code
    .split(/[;}\n]/)
    .some((statement) => statement.includes('print') && statement.lastIndexOf('>') > statement.indexOf('print'))
}
