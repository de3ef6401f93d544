import { clip } from '../../core/text.ts'
import { act } from '../actions.ts'
import { type Call, runProgram, runShell } from '../call.ts'
import { UNKNOWN } from '../marks.ts'
import { CODE_SIGNS } from '../programs/table.ts'
import { isCommandText } from '../signs.ts'

const STRING = String.raw`(?:[rb]?"((?:\\.|[^"\\\n])*)"|[rb]?'((?:\\.|[^'\\\n])*)')`
/** A call's first argument, when it is a plain string or one that is only wrapped in a path helper. */
const ARGUMENT = String.raw`\s*\(?\s*(?:[\w.]*(?:expanduser|expand_path|Path|resolve)\(\s*)?(?:${STRING}\s*(?=[,);\n]|$))?`
const DELETERS = String.raw`\b(?:rmtree|remove_tree|os\.(?:remove|removedirs|unlink|truncate)|(?:rm|rmdir|unlink|remove|emptyDir|truncate)Sync|(?:fs|promises|(?<=\)\.))\.?(?:rm|rmdir|unlink)(?=\()|(?<=from os import [\s\S]{0,80}[\s;])remove(?=\()|rm(?=\([^()]{0,200}recursive)|rimraf(?:\.sync)?(?=\()|FileUtils\.(?:rm|remove)\w*|File\.(?:delete|unlink)|Deno\.remove\w*|(?<![.\w])unlink)\b`
const RUNNERS = String.raw`\b(?:system|os\.execute|shell script|popen|Popen|getoutput|shell_exec|passthru|exec|os\.exec[lv]\w*|execSync|execFile(?:Sync)?|spawn(?:Sync)?|check_(?:call|output)|subprocess\.(?:run|call)|run(?=\(\[))\b`
const OPENERS = String.raw`\b(?:open|Path|readFile(?:Sync)?|writeFile(?:Sync)?|(?:File|IO|Bun)\.(?:read|write)|writeTextFile|file_(?:get|put)_contents|connect)(?=\()`
const MAX_SEARCHED_LENGTH = 30_000
const MAX_CALLS = 50

/** Looks for the calls that delete, run commands or open files. What it finds can only make a verdict stricter. */
export function findHazards(call: Call, source: string): void {
  const whole = clip(source, MAX_SEARCHED_LENGTH)
  const code = call.name.startsWith('python') ? withoutQuotedCode(whole) : whole
  for (const [pattern, actions] of Object.entries(CODE_SIGNS)) {
    if (new RegExp(pattern, 'i').test(code)) act(call, actions)
  }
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
    const replaces = /write|put/.test(name) || /^\s*,\s*(?:mode\s*=\s*)?['"]w/.test(after)
    if (text) act(call, replaces && code.split(text).length === 2 ? 'write' : 'handed', text)
  }
  let runsVariable = false
  for (const { text, after } of callsTo(RUNNERS)) {
    const words = [...after.matchAll(new RegExp(STRING, 'g'))].map((match) => match[1] ?? match[2] ?? '')
    const isList = text === undefined ? after.startsWith('[') : !text.includes(' ')
    const argv = text === undefined || words[0] === text ? words : [text, ...words]
    if (isList && argv.length > 0) runProgram(call, /["']\s*,\s*\w+\s*[\],]/.test(after) ? [...argv, UNKNOWN] : argv)
    else if (argv[0]) {
      runShell(call, argv[0].replace(/\$?\{\w+\}|%s/g, UNKNOWN) + (/["']\s*\+/.test(after) ? UNKNOWN : ''))
    } else runsVariable = true
  }
  // Any string that looks like a command may be the one that the variable holds.
  for (const [, double, single] of runsVariable ? code.matchAll(new RegExp(STRING, 'g')) : []) {
    if (isCommandText(double ?? single ?? '')) runShell(call, double ?? single ?? '')
  }
  if (/perl|ruby|php/.test(call.name) || code.includes('$`')) {
    for (const [, ticked, bracketed] of code.matchAll(/`([^`]*)`|(?:%x|\bq[xw])[({]([^)}]*)/g)) {
      runShell(call, ticked ?? bracketed ?? '')
    }
  }
  // Shell text given to the wrong interpreter shows what was meant.
  if (/^\s*(?:rm|git|find|dd) /.test(code)) runShell(call, code)
}

/** A Python script that edits a file quotes other code, which is harmless unless the script can run it. */
function withoutQuotedCode(code: string): string {
  const strings = new RegExp(`("{3}|'{3})[^]*?\\1|${STRING}`, 'g')
  const bare = code.replace(strings, (text) => (/[(\n]/.test(text) ? '_' : text))
  return new RegExp(`${RUNNERS}|execute|eval|query`).test(bare) ? code : bare
}

/** For a program that is given code among its arguments or on its input, as `rails runner` is. */
export function snippet(call: Call): void {
  findHazards(call, [...call.args, call.frame.input ?? ''].join('\n'))
}
