import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, mkdirSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { json } from 'node:stream/consumers'
import { ROOT } from './scratch.ts'

export const CODEX = join(ROOT, 'node_modules/.bin/codex')

/** A step that makes Codex really run a command, so it must be harmless outside the scratch folder. */
export const exec = (cmd, rest = {}) => call('exec_command', { cmd, ...rest })
export const call = (name, args, namespace = undefined) => {
  return { type: 'function_call', name, namespace, arguments: JSON.stringify(args) }
}
export const patch = (...lines) => {
  return {
    type: 'custom_tool_call',
    name: 'apply_patch',
    input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'),
  }
}
export const answer = (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] })

const FEATURES_THAT_CALL_OUT = [
  'plugins',
  'remote_plugin',
  'apps',
  'daemon_auto_start',
  'daemon_updates',
  'api_key_model_discovery',
  'shell_snapshot',
]

/** Writes a `config.toml` under which Codex talks to nothing but a loopback model. Do it before `gaffer install`. */
export function configureCodex(scratch) {
  const lines = [
    'model = "gpt-5.5"',
    'model_provider = "loopback"',
    'check_for_update_on_startup = false',
    'web_search = "disabled"',
    'allow_login_shell = false',
    '[model_providers.loopback]',
    'name = "loopback"',
    'base_url = "http://127.0.0.1:9/v1"',
    'env_key = "LOOPBACK_KEY"',
    'wire_api = "responses"',
    '[analytics]\nenabled = false',
    '[feedback]\nenabled = false',
    '[otel]\nmetrics_exporter = "none"',
    '[features]',
    ...FEATURES_THAT_CALL_OUT.map((name) => `${name} = false`),
  ]
  mkdirSync(join(scratch.home, '.codex'), { recursive: true })
  return scratch.write(join(scratch.home, '.codex/config.toml'), `${lines.join('\n')}\n`)
}

/** What Codex says of each hook that it has found. */
export async function listHooks(scratch) {
  const server = await AppServer.start(scratch)
  const { data } = await server.request('hooks/list', { cwds: [scratch.project] })
  await server.close()
  return data[0]
}

/** Does what a person does in `/hooks`. */
export async function trustHooks(scratch) {
  const { hooks } = await listHooks(scratch)
  const entries = hooks.map(
    ({ key, currentHash }) => `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
  )
  appendFileSync(join(scratch.home, '.codex/config.toml'), entries.join(''))
}

/** The real Codex with one conversation, kept open between turns. `script` is the model's answers in order. */
export async function openCodex(
  scratch,
  { script = [], approvalPolicy = 'on-request', sandbox = 'danger-full-access' } = {},
) {
  const model = await startModel(scratch, script)
  const server = await AppServer.start(scratch, ['-c', `model_providers.loopback.base_url="${model.url}"`])
  const { thread } = await server.request('thread/start', { cwd: scratch.project, approvalPolicy, sandbox })
  return new CodexWindow(server, model, thread.id)
}

/** One turn in the real Codex, from its start to its exit. */
export async function runCodex(scratch, { prompt = 'Get on with it.', ...options } = {}) {
  const window = await openCodex(scratch, options)
  await window.turn(prompt)
  await window.close()
  return window
}

class CodexWindow {
  constructor(server, model, id) {
    Object.assign(this, { server, model, id })
  }

  /** What each tool call came back with, in order. */
  get results() {
    const outputs = this.model.requests.at(-1).input.filter(({ type }) => type?.endsWith('_call_output'))
    return outputs.map(({ output }) =>
      typeof output === 'string' ? output : output.map(({ text }) => text).join('\n'),
    )
  }

  /** The approvals that Codex asked the person for. Each was declined. */
  get prompts() {
    return this.server.messages.filter(({ method }) => method?.endsWith('/requestApproval')).map(({ params }) => params)
  }

  get hookRuns() {
    return this.server.messages.filter(({ method }) => method === 'hook/completed').map(({ params }) => params.run)
  }

  async turn(text, settings = {}) {
    const completed = this.server.next(({ method }) => method === 'turn/completed')
    await this.server.request('turn/start', { threadId: this.id, input: [{ type: 'text', text }], ...settings })
    return completed
  }

  interrupt() {
    const { turn } = this.server.messages.findLast(({ method }) => method === 'turn/started').params
    return this.server.request('turn/interrupt', { threadId: this.id, turnId: turn.id })
  }

  close() {
    return this.server.close()
  }
}

class AppServer {
  messages = []
  stderr = ''
  #waiters = new Set()
  #exited

  static async start(scratch, args = []) {
    // Codex passes no GAFFER_HOME to its servers, so the tests leave it to the installed launcher.
    const env = { LOOPBACK_KEY: 'made-up', GAFFER_HOME: undefined }
    const server = new AppServer(scratch.spawn(CODEX, [...args, 'app-server'], { env }))
    scratch.defer(() => server.close())
    const capabilities = { experimentalApi: true }
    await server.request('initialize', { clientInfo: { name: 'tests', version: '0' }, capabilities })
    return server
  }

  constructor(child) {
    this.child = child
    this.#exited = once(child, 'exit')
    child.stderr.on('data', (chunk) => {
      this.stderr += chunk
    })
    createInterface({ input: child.stdout }).on('line', (line) => {
      const message = JSON.parse(line)
      this.messages.push(message)
      if (message.method && 'id' in message)
        this.#write({ id: message.id, result: { decision: 'decline', action: 'decline' } })
      for (const waiter of this.#waiters) waiter(message)
    })
  }

  next(matches) {
    const found = new Promise((resolve) => {
      const waiter = (message) => matches(message) && this.#waiters.delete(waiter) && resolve(message)
      this.#waiters.add(waiter)
    })
    const died = this.#exited.then(() => Promise.reject(new Error(`Codex exited early. ${this.stderr}`)))
    return Promise.race([found, died])
  }

  async request(method, params) {
    const id = randomUUID()
    const answered = this.next((message) => message.id === id)
    this.#write({ id, method, params })
    const { result, error } = await answered
    if (error) throw new Error(`${method}: ${error.message}`)
    return result
  }

  async close() {
    this.child.stdin.end()
    await this.#exited
  }

  #write(message) {
    this.child.stdin.write(`${JSON.stringify(message)}\n`)
  }
}

/** A step is an output item, or a function of the request that gives one. After the last it says "Done.". */
async function startModel(scratch, script) {
  const requests = []
  const steps = [...script]
  const server = createServer(async (incoming, response) => {
    if (incoming.url !== '/v1/responses') return response.writeHead(404).end('{}')
    const request = await json(incoming)
    requests.push(request)
    const step = steps.shift() ?? answer('Done.')
    const item = { call_id: `call_${randomUUID()}`, ...(typeof step === 'function' ? await step(request) : step) }
    const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    send('response.output_item.done', { item })
    send('response.completed', { response: { id: `resp_${randomUUID()}` } })
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  scratch.defer(() => {
    server.closeAllConnections()
    server.close()
  })
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, steps }
}
