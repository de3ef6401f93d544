import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash'
import { isOnPath } from '../../system/programs.ts'
import { listOf, tableAt } from '../project/documents.ts'
import type { Fault, SettingsFile } from './settings-file.ts'

const BUILTINS = new Set(
  `: . [ cd command echo eval exec exit export false hash printf pwd read set source test trap true type unset`.split(
    ' ',
  ),
)
const INTERPRETER = /^(?:(?:ba|z)?sh|node|tsx|bun|deno|python[\d.]*|ruby|perl|uv|source|\.)$/
const SCRIPT = /\.(?:sh|bash|[cm]?[jt]s|py|rb|pl)$/
const INLINE_CODE = /^-(?:[a-z]*c|[emp]|-eval)$/
const COMPUTED = /[$`*?]/

/** Hooks whose program or script does not exist, and which so guard nothing. */
export function danglingHooks(file: SettingsFile): Fault[] {
  return Object.entries(tableAt(file.data, 'hooks')).flatMap(([event, groups]) =>
    listOf(groups)
      .flatMap((group) => listOf(tableAt(group).hooks))
      .flatMap((hook) => {
        const { command } = tableAt(hook)
        const missing = typeof command === 'string' ? missingIn(command, file) : undefined
        if (missing === undefined) return []
        return [{ kind: 'dangling-hook', value: String(command), message: `A ${event} hook runs ${missing}` }]
      }),
  )
}

/** Only the first command is sure to run, and in the project's folder. */
function missingIn(command: string, { root, home }: SettingsFile): string | undefined {
  const expand = (word: string): string =>
    word.replace(/^\$\{?CLAUDE_PROJECT_DIR(?::-\.)?\}?/, () => root).replace(/^(?:~(?=\/)|\$\{?HOME\b\}?)/, () => home)
  const [program, ...args] = wordsOf(firstCommand(parse(command)))
  if (program === undefined) return undefined

  const runsScript = INTERPRETER.test(basename(program)) && !args.some((word) => INLINE_CODE.test(word))
  const paths = [
    program.includes('/') ? program : undefined,
    runsScript ? args.find((word) => SCRIPT.test(word)) : undefined,
  ]
  const absent = paths.find((path) => path && !COMPUTED.test(expand(path)) && !existsSync(resolve(root, expand(path))))
  if (absent) return `${absent}, which does not exist.`
  const isNamed = !program.includes('/') && !COMPUTED.test(program) && !BUILTINS.has(program)
  return isNamed && !isOnPath(program, process.env) ? `${program}, which is not on the PATH.` : undefined
}

function firstCommand(node: SyntaxNode): Command | undefined {
  if (node.type === 'Command') return node
  let found: Command | undefined
  forEachChild(node, (child) => {
    found ??= firstCommand(child)
  })
  return found
}

function wordsOf(command: Command | undefined): string[] {
  if (!command?.name) return []
  return [command.name.value, ...command.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))]
}
