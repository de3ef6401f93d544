import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { nodeFacts } from '../../src/system/facts.ts'
import { PLUGIN } from '../../test/support/claude.ts'

/** Stands in for Claude Code under the mod's own code, so that one process can be a hundred windows. */
export function nodeClient(scratch, { onShown, onHold }) {
  const agent = new Agent({ keepAlive: true })
  const timers = new Set()
  const children = new Set()

  async function fetch(url, { socketPath, method, headers, body, timeoutMs }, signal) {
    const outgoing = request(url, { socketPath, method, headers, agent, signal }).end(body)
    const timer = setTimeout(() => outgoing.destroy(new Error('The request timed out.')), timeoutMs)
    try {
      const [response] = await once(
        outgoing.on('error', () => {}),
        'response',
      )
      const answer = await text(response)
      if (answer.includes('"verdict":"hold"')) onHold()
      return { status: response.statusCode, text: answer }
    } finally {
      clearTimeout(timer)
    }
  }

  return {
    facts: nodeFacts,
    pluginRoot: PLUGIN,
    locations: async () => scratch.locations,
    root: async () => scratch.project,
    async stat(path) {
      const fact = nodeFacts.stat(path)
      return fact && { ...fact, mtimeMs: statSync(path, { throwIfNoEntry: false })?.mtimeMs }
    },
    fetch,
    fetchAside: fetch,
    run([program, ...args], timeout) {
      const finished = new Promise((resolve) => {
        execFile(program, args, { env: scratch.env, timeout }, (error, stdout, stderr) =>
          resolve({ exitCode: error ? 1 : 0, stdout, stderr }),
        )
      })
      children.add(finished)
      return finished.finally(() => children.delete(finished))
    },
    after(ms, work) {
      const timer = setTimeout(() => timers.delete(timer) && work(), ms)
      timers.add(timer)
      return { cancel: () => timers.delete(timer) && clearTimeout(timer) }
    },
    log: onShown,
    status: (line) => onShown(line ?? ''),
    submit: async () => {},
    async close() {
      for (const timer of timers) clearTimeout(timer)
      agent.destroy()
      await Promise.all(children)
    },
  }
}
