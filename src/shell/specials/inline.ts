import { clip } from '../../core/text.ts'
import { act } from '../actions.ts'
import { type Call, emit, obscure, pathOf, raise, runProgram, runShell } from '../call.ts'
import { findProgram } from '../catalogue.ts'
import { DOWNLOADED, isMarked, isUnknown, UNKNOWN } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { baseName } from '../paths.ts'
import { filesOfPlainPython } from './python.ts'

const STRING = String.raw`(?:[rb]?"((?:\\.|[^"\\\n])*)"|[rb]?'((?:\\.|[^'\\\n])*)')`
/** A call's first argument, when it is a plain string or one that is only wrapped in a path helper. */
const ARGUMENT = String.raw`\s*\(?\s*(?:[\w.]*(?:expanduser|expand_path|Path|resolve)\(\s*)?(?:${STRING}\s*(?=[,);\n]|$))?`
const DELETERS = String.raw`\b(?:rmtree|remove_tree|os\.(?:remove|removedirs|unlink)|(?:rm|rmdir|unlink)Sync|(?:fs|promises|\))\.(?:rm|unlink)(?=\()|rimraf(?:\.sync)?(?=\()|FileUtils\.(?:rm|remove)\w*|File\.(?:delete|unlink)|Deno\.remove\w*|(?<![.\w])unlink)\b`
const RUNNERS = String.raw`\b(?:system|popen|Popen|getoutput|shell_exec|passthru|exec|execSync|execFile(?:Sync)?|spawn(?:Sync)?|check_(?:call|output)|subprocess\.(?:run|call))\b`
const OPENERS = String.raw`\b(?:open|Path|readFile(?:Sync)?|writeFile(?:Sync)?|File\.(?:read|write)|file_(?:get|put)_contents|connect)(?=\()`
/** `console.log(require('./package.json').version)`, and nothing more. */
const PRINTS_JSON =
  /^(?:(?:console\.log|JSON\.stringify|Object\.keys)\(){0,3}require\(['"](\.\/[\w./@-]+\.json)['"]\)(?:\.\w+|\[['"][\w@/.-]+['"]\])*(?:(?:, ?null, ?2)?\)){0,3};?$/
const MAX_SEARCHED_LENGTH = 30_000
const MAX_CALLS = 50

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
    else emit(call, { kind: 'run', program: `${call.name} -m ${module}` })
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
  return call.name === 'perl' && !has(call, '-p') && !call.args.some((arg) => arg.includes('print')) ? 'write' : 'edit'
}

function runFile(call: Call, file: string, args: string[]): void {
  const path = pathOf(call, file)
  const fresh = call.frame.line.written.get(path)
  if (/gaffer/.test(baseName(file))) runProgram(call, ['gaffer', ...args])
  if (/^(?:\.\/)?(?:manage\.py|artisan|bin\/console)$|\bnode_modules\/\.bin\/[^/]+$/.test(file) && !fresh) {
    call.step.isWrapper = true
    runProgram(call, [file.includes('/') ? file : `./${file}`, ...args])
    return
  }
  if (fresh !== undefined) judgeCode(call, fresh)
  if (isMarked(path)) obscure(call, 'runs a file whose name is known only at run time')
  else emit(call, { kind: 'run', program: file, script: fresh === undefined ? path : undefined })
  for (const arg of args) act(call, 'handed', arg)
}

function judgeCode(call: Call, code: string): void {
  if (code.includes(DOWNLOADED)) raise(call, 'run-download')
  if (isUnknown(code)) obscure(call, `runs ${call.name} code that is known only at run time`)
  const files = call.name.startsWith('python') ? filesOfPlainPython(code) : undefined
  if (files) {
    for (const { action, path } of files) act(call, action, path)
    return
  }
  const shownFile = /^(?:node|bun)/.test(call.name) ? PRINTS_JSON.exec(code)?.[1] : undefined
  if (shownFile) {
    act(call, 'read', shownFile)
    return
  }
  if (call.name === 'perl' && isPlainSubstitution(code)) return
  emit(call, { kind: 'run', program: `${call.name} code` })
  findHazards(call, clip(code, MAX_SEARCHED_LENGTH))
}

/** `s/old/new/g`, with nothing in it that Perl would evaluate. */
function isPlainSubstitution(code: string): boolean {
  return (
    /^(?:\s*s([/|#])(?:\\.|(?!\1)[^\\])*\1(?:\\.|(?!\1)[^\\])*\1[gimsx]*\s*(?:;|$))+$/.test(code) &&
    !/@|\$(?![\d/|#)&]|\{\d\})|\(\?*[?*]\{|\$\d[[{-]/.test(code)
  )
}

/** Looks for the calls that delete, run commands or open files. What it finds can only make a verdict stricter. */
function findHazards(call: Call, code: string): void {
  const { home } = call.frame.line.where
  const callsTo = (names: string): { name: string; text?: string; after: string }[] =>
    [...code.matchAll(new RegExp(names + ARGUMENT, 'g'))].slice(0, MAX_CALLS).map((match) => ({
      name: match[0].split('(', 1)[0] ?? '',
      text: (match[1] ?? match[2])?.replace(/\\(["'\\])/g, '$1').replace(/^~(?=\/|$)/, home),
      after: code.slice(match.index + match[0].length).split(/[)\n]/, 1)[0] ?? '',
    }))

  for (const { text } of callsTo(DELETERS)) act(call, 'delete', text ?? UNKNOWN)
  if (/\.unlink\(\s*(?:\)|missing_ok)/.test(code)) {
    act(call, 'delete', /Path\(['"]([^'"]+)['"]\)\.unlink/.exec(code)?.[1] ?? UNKNOWN)
  }
  for (const { name, text, after } of callsTo(OPENERS)) {
    // A file that is named twice is probably read first, and so only edited.
    const replaces = /write|put/.test(name) || /^\s*,\s*['"]w/.test(after)
    if (text) act(call, replaces && code.split(text).length === 2 ? 'write' : 'handed', text)
  }
  for (const { text, after } of callsTo(RUNNERS)) {
    const words = [...after.matchAll(new RegExp(STRING, 'g'))].map((match) => match[1] ?? match[2] ?? '')
    const isList = text === undefined ? after.startsWith('[') : !text.includes(' ')
    const argv = text === undefined ? words : [text, ...words]
    if (isList && argv.length > 0) runProgram(call, /["']\s*,\s*\w+\s*[\],]/.test(after) ? [...argv, UNKNOWN] : argv)
    else if (argv[0]) {
      runShell(call, argv[0].replace(/\$?\{\w+\}|%s/g, UNKNOWN) + (/["']\s*\+/.test(after) ? UNKNOWN : ''))
    }
  }
  if (/perl|ruby|php/.test(call.name)) {
    for (const [, ticked, bracketed] of code.matchAll(/`([^`]*)`|(?:%x|\bqx)[({]([^)}]*)/g)) {
      runShell(call, ticked ?? bracketed ?? '')
    }
  }
  // Shell text given to the wrong interpreter shows what was meant.
  if (/^\s*(?:rm|git|find|dd) /.test(code)) runShell(call, code)
}
