import { isDeepStrictEqual } from 'node:util'
import { parse, stringify, TomlError } from 'smol-toml'
import { lineEnding } from '../install/json-text.ts'
import { runsLauncher } from '../install/launcher.ts'
import { SERVER_NAME } from '../install/mcp-server.ts'
import { type Plan, UnreadableFile } from '../install/plan.ts'
import { fields, type Payload } from '../payload.ts'

const WHAT = "the MCP server that takes the hooks' events and has the crew's tools"
/** Our table or one beneath it, up to its last line that is no comment. */
const TABLE = String.raw`^\[mcp_servers\.${SERVER_NAME}[\].].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*`
/** With the line breaks that came with it: one at the very end of a file, or else an empty line and its own. */
const OUR_TABLES = new RegExp(String.raw`\r?\n${TABLE}(?![^])|(?:(?<![^\n])\r?\n)?${TABLE}(?:\r?\n)?`, 'gm')

/** Codex's `config.toml`, as a plan will leave it. Only the lines of our own table are ever touched. */
export class CodexConfig {
  readonly path: string
  readonly #plan: Plan

  constructor(plan: Plan, path: string) {
    this.#plan = plan
    this.path = path
  }

  get settings(): Payload {
    try {
      return structuredClone(parse(this.#text, { integersAsBigInt: 'asNeeded' }))
    } catch (error) {
      throw error instanceof TomlError ? new UnreadableFile(this.path, `line ${error.line} is not valid TOML`) : error
    }
  }

  get server(): Payload | undefined {
    const server = fields(this.settings.mcp_servers)[SERVER_NAME]
    return server === undefined ? undefined : fields(server)
  }

  get hasOurServer(): boolean {
    return runsLauncher(fields(this.server))
  }

  /** Keys that the user has added to the table stay. */
  setServer(wanted: Payload): void {
    if (this.server && !this.hasOurServer) {
      throw new UnreadableFile(this.path, `it has a [mcp_servers.${SERVER_NAME}] that Gaffer did not put there`)
    }
    const server = { ...this.server, ...wanted }
    if (isDeepStrictEqual(this.server, server)) return
    const rest = this.#text.replace(OUR_TABLES, '')
    const table = stringify({ mcp_servers: { [SERVER_NAME]: server } }).trim()
    const added = rest === '' ? `${table}\n` : `\n${table}${rest.endsWith('\n') ? '\n' : ''}`
    this.#write(rest + added.replaceAll('\n', lineEnding(rest)), server)
  }

  removeServer(): void {
    if (!this.hasOurServer) return
    this.#write(this.#text.replace(OUR_TABLES, ''), undefined)
    if (this.#text === '' && this.#plan.isOwnFile(this.path)) this.#plan.remove(this.path, WHAT)
  }

  /** TOML can spell a table in many ways, so the result is read back to see that nothing else has changed. */
  #write(text: string, server: Payload | undefined): void {
    const before = othersOf(this.settings)
    this.#plan.write(this.path, text, WHAT)
    try {
      if (isDeepStrictEqual([before, server], [othersOf(this.settings), this.server])) return
    } catch {
      // The file was sound before our table went in.
    }
    throw new UnreadableFile(this.path, 'its MCP servers are not each written as a [mcp_servers.NAME] table')
  }

  get #text(): string {
    return this.#plan.read(this.path) ?? ''
  }
}

function othersOf({ mcp_servers, ...settings }: Payload): Payload {
  const { [SERVER_NAME]: _ours, ...servers } = fields(mcp_servers)
  return { ...settings, servers }
}
