import { act } from '../actions.ts'
import { type Call, obscure, pathOf, raise } from '../call.ts'
import { derivedFrom, GUESS, isMarked, isPattern, isUnknown, TOKEN, UNKNOWN } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { baseName, withoutSlash } from '../paths.ts'
import { ENVIRONMENT } from '../programs/table.ts'
import { hasLiveSubscript, isSecretName } from '../variables.ts'

export function echo(call: Call): void {
  const start = call.args.findIndex((arg) => !/^-[neE]+$|^--$/.test(arg))
  const words = start < 0 ? [] : call.args.slice(start)
  if (call.name === 'printf' && words.slice(1).some(hasLiveSubscript)) {
    obscure(call, 'formats text that the shell may run')
  }
  const [format = '', ...values] = words
  let text = words.join(' ') + (/^-\w*n/.test(call.args[0] ?? '') ? '' : '\n')
  if (call.name === 'printf') {
    const isRepeated = /^%s(?:\\n|\\0| )?$/.test(format)
    text = isRepeated ? values.map((value) => value + (format === '%s' ? '' : '\n')).join('') : format
    if (!isRepeated && format.includes('%')) text = `${derivedFrom(values.join(''))}${format}`
  }
  // Shells differ on escapes, so text with any is only a guess.
  call.output = text.includes('\\') ? `${UNKNOWN}\n${text.replaceAll('\\n', '\n')}` : text
}

export function cat(call: Call): void {
  const { input = UNKNOWN, line } = call.frame
  const sources = call.operands.length > 0 ? call.operands : ['-']
  const text = sources.map((source) => (source === '-' ? input : (line.written.get(pathOf(call, source)) ?? UNKNOWN)))
  const isExact = call.options.length === 0 && sources.every((source) => source === '-')
  call.output = isExact ? text.join('') : derivedFrom(text.join(''))
}

export function tee(call: Call): void {
  const { input = UNKNOWN, line } = call.frame
  for (const operand of call.operands) {
    const path = pathOf(call, operand)
    if (line.written.has(path)) line.written.set(path, has(call, '-a --append') ? `${UNKNOWN}\n${input}` : input)
  }
  call.output = input
}

export function printenv(call: Call): void {
  if (call.operands.length === 0 || call.operands.some(isMarked)) raise(call, 'environment')
  else if (call.operands.some(isSecretName)) raise(call, 'secret')
}

/** `dirname`, `basename` and `realpath`, as far as text alone can tell. */
export function pathPart(call: Call): void {
  const [operand = '', suffix, ...more] = call.operands
  if (isUnknown(operand) || more.length > 0 || call.options.some(({ name }) => name !== '-f')) return
  const path = withoutSlash(operand)
  if (call.name === 'basename') {
    const name = baseName(path)
    call.output = isPattern(name) ? TOKEN : suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name
  } else if (suffix !== undefined || isPattern(path)) return
  else if (call.name === 'dirname') call.output = path.includes('/') ? path.slice(0, path.lastIndexOf('/')) || '/' : '.'
  else if (call.name === 'realpath' || has(call, '-f')) call.output = pathOf(call, path) + GUESS
}

export function mktemp(call: Call): void {
  const [template] = call.operands
  const [folder] = valuesOf(call, '-p --tmpdir')
  const name = (template ?? 'tmp.XXX').replace(/X{3,}|$/, TOKEN)
  const isTemporary = template === undefined || has(call, '-t --tmpdir')
  const path = folder ? `${folder}/${name}` : isTemporary ? `/tmp/${name}` : name
  if (valuesOf(call, '--suffix').some((suffix) => suffix.includes('/'))) obscure(call, 'names a file oddly')
  act(call, 'create', path)
  // One that fails prints nothing. GNU's fails without the Xs, and any in a folder that isn't there.
  if (template !== undefined && !template.includes('XXX')) return
  const mayFail = !/^(?:\/tmp\ufdd8?\/+)?[^/]*$/.test(path)
  call.output = `${pathOf(call, path)}${mayFail ? GUESS : ''}\n`
}

/** `go env NAME`, and `go list` when it is asked for a module's folder. */
export function goEnv(call: Call): void {
  const [name = '', ...more] = call.operands
  const findsModule = call.words[0] === 'list' && valuesOf(call, '-f')[0] === '{{.Dir}}'
  const variable = findsModule ? 'GOMODCACHE' : name
  if (more.length === 0 && Object.hasOwn(ENVIRONMENT.usual, variable)) {
    const folder = ENVIRONMENT.usual[variable]?.replace('~', call.frame.line.where.home)
    call.output = `${folder}${findsModule ? '/module' : ''}${GUESS}\n`
  }
}
