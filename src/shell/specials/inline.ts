import { act } from '../actions.ts'
import { type Call, emit, obscure, pathOf, raise, runProgram } from '../call.ts'
import { findProgram } from '../catalogue.ts'
import { DOWNLOADED, isMarked, isUnknown } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { baseName, folded, isWithin } from '../paths.ts'
import { findOwnDestruction } from '../signs.ts'
import { findHazards } from './hazards.ts'
import { filesOfPlainNode } from './node.ts'
import { type FileUse, filesOfPlainPython } from './python.ts'
import { EMPTIES } from './sed.ts'

const TEST_FILE =
  /^(?:test_\w+|\w+_test|run_?tests)\.py$|\.(?:test|spec)\.[cm]?[jt]s$|^test_\w+\.rb$|_(?:test|spec)\.rb$/
const ASKS_VERSIONS =
  /^import [\w., ]+[;\n]\s*print\((?:(?:[\w.]+\.__(?:version|file)__|'[\w :]*'|"[\w :]*"),? ?)+\)\s*$/

/** Python, Node, Ruby, Perl and PHP: code in an option, in a module, in a file, or on the input. */
export function interpret(call: Call): void {
  const [first, ...rest] = call.operands
  const [module] = valuesOf(call, '-m')
  const inline = call.options.flatMap(({ spec, values }) => (spec?.values?.[0] === 'code' ? values : []))
  if (module !== undefined && inline.length === 0 && /^(?:py|coverage)/.test(call.name)) {
    const argv = [module, ...call.operands]
    call.step.isWrapper = true
    if (findProgram(module)?.family === 'python') call.output = runProgram(call, argv)
    else if (module === 'build') act(call, 'build')
    else {
      emit(call, { kind: 'run', program: `${call.name} -m ${module}` })
      findOwnDestruction(call, module, call.operands)
      if (module === 'timeit') findHazards(call, call.operands.join('\n'))
    }
    if (findProgram(module)?.family !== 'python') for (const arg of call.operands) act(call, 'handed', arg)
  } else if (inline.length > 0) {
    judgeCode(call, inline.join('\n'))
    for (const operand of call.operands) act(call, useOf(call, operand), operand)
  } else if (first !== undefined && first !== '-') runFile(call, first, rest)
  else if (call.frame.input !== undefined) judgeCode(call, call.frame.input)
  else raise(call, 'interactive')
}

/** What a one-liner does with a file that it is given. */
function useOf(call: Call, file: string): string {
  if (!/perl|ruby/.test(call.name)) return 'handed'
  // Perl opens `name|` as a command and `>name` for writing, and a backup's suffix may be a path.
  if (/[|<>]/.test(file) || valuesOf(call, '-i').some((suffix) => /[/*]/.test(suffix))) return 'runs'
  if (!has(call, '-i')) return 'read'
  const code = valuesOf(call, '-e -E').join('\n')
  const prints = has(call, '-p') || /(?:^|[\s;{(])(?:print|say|puts)\b/.test(code)
  return prints && !EMPTIES.test(code) ? 'edit' : 'write'
}

function runFile(call: Call, file: string, args: string[]): void {
  const path = pathOf(call, file)
  const fresh = call.frame.line.written.get(path)
  if (/gaffer/.test(baseName(file))) runProgram(call, ['gaffer', ...args])
  if (
    /^(?:\.\/)?(?:manage\.py|artisan|bin\/console)$|\b(?:node_modules\/\.|vendor\/)bin\/[^/]+$/.test(file) &&
    !fresh
  ) {
    call.step.isWrapper = true
    runProgram(call, [file.includes('/') ? file : `./${file}`, ...args])
    return
  }
  if (fresh !== undefined) judgeCode(call, fresh)
  if (isMarked(path)) obscure(call, 'runs a file whose name is known only at run time')
  else if (fresh === undefined && isProjectTest(call, path)) act(call, 'test read', file)
  else {
    emit(call, { kind: 'run', program: file, script: fresh === undefined ? path : undefined })
    findOwnDestruction(call, file, args)
  }
  for (const arg of args) act(call, 'handed', arg)
}

/** Running a test file by hand does no more than its test runner would. */
function isProjectTest(call: Call, path: string): boolean {
  const { root } = call.frame.line
  return TEST_FILE.test(baseName(path)) && isWithin(folded(path), root)
}

/** Code that the line has written outside the project is none of its tests, whatever runs it. */
export function judgeStrayTest(call: Call, file: string): void {
  const { written, root } = call.frame.line
  const code = written.get(pathOf(call, file))
  if (code === undefined || isWithin(folded(pathOf(call, file)), root)) return
  emit(call, { kind: 'run', program: file })
  findHazards(call, code)
}

function judgeCode(call: Call, code: string): void {
  if (code.includes(DOWNLOADED)) raise(call, 'run-download')
  if (isUnknown(code)) obscure(call, `runs ${call.name} code that is known only at run time`)
  call.frame.line.spend(call.frame.line.written.size)
  // A file that the line has written may stand in for a harmless module.
  const isShadowed = [...call.frame.line.written.keys()].some(
    (path) => path.endsWith('.py') && code.includes(`import ${baseName(path).slice(0, -3)}`),
  )
  const files = isShadowed ? undefined : filesOfPlainCode(call.name, code)
  if (files) {
    for (const { action, path } of files) act(call, action, path)
    return
  }
  if (call.name.startsWith('python') && ASKS_VERSIONS.test(code) && code.includes('__')) return void act(call, 'lint')
  if (call.name === 'perl' && isPlainSubstitution(code)) return
  emit(call, { kind: 'run', program: `${call.name} code` })
  findHazards(call, code)
}

function filesOfPlainCode(interpreter: string, code: string): FileUse[] | undefined {
  if (interpreter.startsWith('python')) return filesOfPlainPython(code)
  return /^(?:node|bun)/.test(interpreter) ? filesOfPlainNode(code) : undefined
}

/** `s/old/new/g`, with nothing in it that Perl would evaluate. */
function isPlainSubstitution(code: string): boolean {
  return (
    /^(?:\s*s(?:([/|#])(?:\\.|(?!\1)[^\\])*\1(?:\\.|(?!\1)[^\\])*\1|(?:\{[^{}\\]*\}){2})[gimsx]*\s*(?:;|$))+$/.test(
      code,
    ) && !/@|\$(?![\d/|#)&]|\{\d\})|\(\?*[?*]\{|\$\d[[{-]/.test(code)
  )
}
