import { once } from 'node:events'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { unwrap } from '../../src/crew/errors.ts'
import { CLI } from './scratch.ts'
import { WireWindow } from './window.ts'

/** A conversation that uses the crew as the mod does, with a process of its own that can be killed. */
export class CrewWindow extends WireWindow {
  process
  address
  /** What the daemon has sent since `listen`. */
  notices = []
  #scratch

  constructor(scratch, options = {}) {
    const child = scratch.spawn('cat', [])
    super(scratch, { pid: child.pid, ...options })
    this.process = child
    this.#scratch = scratch
  }

  /** Opens a window, and learns its address. */
  static async open(scratch, options = {}) {
    const window = new CrewWindow(scratch, options)
    await window.start()
    window.address = (await window.tool('whoami')).address
    return window
  }

  get id() {
    return this.conversation.id
  }

  get wakes() {
    return this.notices.filter(({ kind }) => kind === 'wake').map(({ text }) => text)
  }

  /** Resolves with the opening context. */
  async start(source = 'startup') {
    return (await this.decide({ name: 'SessionStart', source })).context?.join('\n')
  }

  async tool(operation, args = {}, id = undefined) {
    return unwrap(
      await this.#scratch.call('crew.tool', { conversation: this.conversation, request: { operation, args, id } }),
    )
  }

  /** Keeps a poll open until the daemon or the scratch folder goes. */
  async listen(onNotice = (_notice) => {}) {
    const gone = new AbortController()
    this.#scratch.defer(() => gone.abort())
    let { stamp } = (await this.watch()).snapshot
    const poll = async () => {
      while (!gone.signal.aborted) {
        const { snapshot, notices } = await this.watch(stamp, { signal: gone.signal, timeoutMs: 300_000 })
        stamp = snapshot?.stamp ?? stamp
        this.notices.push(...notices)
        notices.forEach(onNotice)
      }
    }
    poll().catch(() => undefined)
  }

  /** Changes a file as an agent would: it asks, writes, and reports. Resolves with the decision. */
  async edit(path, content = `changed by ${this.id}\n`) {
    const decision = await this.before('Write', { file_path: resolve(this.conversation.root, path), content })
    this.#scratch.write(decision.tool.input.file_path, content)
    await this.finish(decision)
    return decision
  }

  async kill() {
    this.process.kill('SIGKILL')
    await once(this.process, 'exit')
  }

  hook(event, ...args) {
    return this.#scratch.gaffer(['crew', 'hook', '--binding', this.id, '--event', event, ...args])
  }
}

/** The official client on `gaffer mcp`. `tool` gives a tool's result, and throws its error. */
export async function openProxy(scratch, { args = [], name = 'test', env = {} } = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    env: { ...scratch.env, ...env },
    cwd: scratch.project,
  })
  return Object.assign(await connectMcp(scratch, transport, name), { pid: transport.pid })
}

export async function connectMcp(scratch, transport, name = 'test') {
  const client = new Client({ name, version: '1' })
  scratch.defer(() => client.close())
  await client.connect(transport)
  const tool = async (name, args = {}, _meta = undefined) => {
    const { isError, content } = await client.callTool({ name, arguments: args, _meta })
    const result = JSON.parse(content[0].text)
    return unwrap(isError ? result : { result })
  }
  return { client, tool }
}

/** Starts `gaffer crew serve`, and resolves once it listens. */
export async function serveTeams(scratch, database, ...args) {
  const child = scratch.spawn(process.execPath, [
    CLI,
    'crew',
    'serve',
    '--database',
    database,
    '--port',
    '0',
    '--json',
    ...args,
  ])
  let stderr = ''
  child.stderr.on('data', (chunk) => {
    stderr += chunk
  })
  for await (const line of createInterface({ input: child.stdout })) return { child, url: JSON.parse(line).url }
  throw new Error(`The server did not start. ${stderr}`)
}
