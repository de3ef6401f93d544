import { basename } from 'node:path'
import { leavesOf, tableAt } from '../project/documents.ts'
import type { Fault, SettingsFile } from './settings-file.ts'

/** Programs that fetch a package and run it. */
const FETCHER = /^(?:npx|pnpx|bunx|uvx|(?:pnpm|yarn) dlx|npm exec|bun x|pipx run|uv tool run)(?= |$)/
const CONTAINER = /^(?:docker|podman) run(?= |$)/
const NAMES_PACKAGE = /^(?:-p|--package|--from|--spec)(?:=(.+))?$/
const TAKES_VALUE = /^(?:--python|--with|--index|--index-url|--registry|--directory)$/
const CONTAINER_SWITCH = /^(?:-[itd]+|--(?:rm|init|interactive|tty|read-only|privileged)|--[\w-]+=.*)$/
/** An exact version, or a commit. */
const PINNED = /.(?:@|==)v?\d+\.\d+(?:\.\d+)?[\w.+-]*$|[#@][0-9a-f]{7,}$/
const LOCAL = /^[./~$]/

/** Servers whose command fetches whatever is newest each time it starts. */
export function unpinnedServers({ data, root }: SettingsFile): Fault[] {
  const lists = [['mcpServers'], ['servers'], ['mcp_servers'], ['projects', root, 'mcpServers']]
  return lists
    .flatMap((keys) => Object.entries(tableAt(data, ...keys)))
    .flatMap(([name, server]) => {
      const { command, args } = tableAt(server)
      const [program = '', ...rest] = [...leavesOf(command).flatMap((text) => text.split(' ')), ...leavesOf(args)]
      const value = unpinnedIn([basename(program), ...rest])
      if (value === undefined) return []
      return [{ kind: 'unpinned-mcp', value, message: `The MCP server "${name}" runs ${value} at no fixed version.` }]
    })
}

function unpinnedIn(argv: string[]): string | undefined {
  const after = (launcher: RegExp): string[] | undefined => {
    const words = launcher.exec(argv.join(' '))?.[0].split(' ')
    return words && argv.slice(words.length)
  }
  const image = imageIn(after(CONTAINER) ?? [])
  if (image) return /@sha256:|:(?!latest$)[\w.-]+$/.test(image) ? undefined : image
  const name = packageIn(after(FETCHER) ?? [])
  return name === undefined || PINNED.test(name) || LOCAL.test(name) ? undefined : name
}

function packageIn(args: string[]): string | undefined {
  for (const [at, word] of args.entries()) {
    if (word === '--no-install' || word === '--no') return undefined
    const option = NAMES_PACKAGE.exec(word)
    if (option) return option[1] ?? args[at + 1]
    if (!word.startsWith('-') && !TAKES_VALUE.test(args[at - 1] ?? '')) return word
  }
  return undefined
}

/** Most of `docker run`'s options take a value. */
function imageIn(args: string[]): string | undefined {
  let at = 0
  while (args[at]?.startsWith('-')) at += CONTAINER_SWITCH.test(args[at] ?? '') ? 1 : 2
  return args[at]
}
