import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { startModel } from './model.ts'
import { ROOT } from './scratch.ts'

export const CLAUDE = join(ROOT, 'node_modules/.bin/claude')
export const PLUGIN = join(ROOT, 'plugin')

/** What the client needs beside a scratch home to talk to a loopback model and nothing else. */
export function clientEnv(model) {
  return {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'made-up-key-for-a-loopback-model',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  }
}

/**
 * The real client, headless, kept open between turns. `script` is the model's (see `startModel`), `settings` the
 * user's `settings.json`, and `command` the program that is the client.
 */
export async function openClaude(scratch, options = {}) {
  const {
    script,
    settings,
    mode = 'default',
    plugins = [PLUGIN],
    args = [],
    env = {},
    cwd,
    command = [CLAUDE],
  } = options
  if (settings) scratch.write(join(scratch.home, '.claude/settings.json'), settings)
  const model = await startModel(scratch, script)
  const streaming = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
  const all = [
    ...command.slice(1),
    ...streaming,
    '--permission-mode',
    mode,
    ...plugins.map((dir) => `--plugin-dir=${dir}`),
    ...args,
  ]
  const child = scratch.spawn(command[0], all, { env: { ...clientEnv(model), ...env }, cwd })
  return new ClaudeWindow(child, model)
}

/** One turn in the real client, from its start to its exit. */
export async function runClaude(scratch, { prompt = 'Get on with it.', ...options } = {}) {
  const window = await openClaude(scratch, options)
  await window.turn(prompt)
  await window.close()
  return window
}

class ClaudeWindow {
  child
  model
  /** Everything that the client has printed. */
  records = []
  stderr = ''
  #exited
  #onResult = () => {}

  constructor(child, model) {
    this.child = child
    this.model = model
    this.#exited = once(child, 'exit')
    child.stderr.on('data', (chunk) => {
      this.stderr += chunk
    })
    createInterface({ input: child.stdout }).on('line', (line) => {
      const record = JSON.parse(line)
      this.records.push(record)
      if (record.type === 'result') this.#onResult(record)
    })
  }

  /** The conversation's id. */
  get id() {
    return this.records.findLast((record) => record.session_id)?.session_id
  }

  /** What each tool call came back with, in order. */
  get results() {
    const blocks = this.records.filter(({ type }) => type === 'user').flatMap(({ message }) => message.content)
    return blocks
      .filter(({ type }) => type === 'tool_result')
      .map(({ content, is_error }) => ({
        isError: is_error === true,
        text: typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'),
      }))
  }

  /** The lines that mods have shown to the person. */
  get logs() {
    return this.records.filter(({ subtype }) => subtype === 'ui_log').map(({ text }) => text)
  }

  /** Types a prompt, and resolves with the turn's `result` record. */
  turn(prompt) {
    const result = new Promise((resolve) => {
      this.#onResult = resolve
    })
    this.#write({ type: 'user', message: { role: 'user', content: prompt } })
    const died = this.#exited.then(() => Promise.reject(new Error(`The client exited in mid-turn. ${this.stderr}`)))
    return Promise.race([result, died])
  }

  /** Sends a control request, such as `{subtype: 'interrupt'}` or `{subtype: 'set_permission_mode', mode}`. */
  control(request) {
    this.#write({ type: 'control_request', request_id: `request-${this.records.length}`, request })
  }

  async close() {
    this.child.stdin.end()
    await this.#exited
  }

  #write(record) {
    this.child.stdin.write(`${JSON.stringify(record)}\n`)
  }
}
