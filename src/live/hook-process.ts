import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { entryPath } from '../system/installation.ts'
import { type Mark, readMark } from './marker.ts'
import type { Plan } from './plan.ts'
import { type FromHost, MAX_MEMORY_MB, type ToHost } from './protocol.ts'

export interface ProcessListener {
  onMessage(message: FromHost): void
  onOutput(text: string): void
  /** Not called after `kill`. `mark` is of the code that was running. */
  onDeath(how: string, mark: Mark | undefined): void
}

/** A backstop above the process's own meter, for a leak that never lets the meter run. */
const MAX_HEAP_MB = MAX_MEMORY_MB * 1.5
/** Left to itself the young generation grows to 48 MB, in a process that each project has. */
const NODE_FLAGS = [`--max-old-space-size=${MAX_HEAP_MB}`, '--max-semi-space-size=2']

/** The daemon's handle on one hooks' process. A thread would not do: it shares its signals and its buffers' memory. */
export class HookProcess {
  readonly #child: ChildProcess
  readonly #marker: number
  #isOver = false

  constructor({ root, files, cache, modules }: Plan, listener: ProcessListener) {
    this.#marker = openNameless(cache)
    this.#child = spawn(process.execPath, [...NODE_FLAGS, entryPath('hook-host')], {
      cwd: root,
      env: { ...process.env, NODE_PATH: modules },
      detached: true,
      // Copies a large file's text as it is, and once however many events hold it. JSON takes five times as long.
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', this.#marker],
    })
    const died = (how: string): void => {
      if (this.#isOver) return
      const { mark } = this
      this.kill()
      listener.onDeath(how, mark)
    }
    this.#child.on('message', (message: FromHost) => this.#isOver || listener.onMessage(message))
    this.#child.on('error', (error) => died(error.message))
    this.#child.on('exit', (status, signal) => died(signal ?? `status ${status}`))
    for (const stream of [this.#child.stdout, this.#child.stderr])
      stream?.setEncoding('utf8').on('data', listener.onOutput)
    this.send({ kind: 'start', root, files, cache })
  }

  get pid(): number | undefined {
    return this.#child.pid
  }

  get mark(): Mark | undefined {
    return readMark(this.#marker)
  }

  /** A message that can't be sent means that the process has died, which is reported by itself. */
  send(message: ToHost): void {
    if (this.#child.connected) this.#child.send(message, () => {})
  }

  /** Ends the process, and whatever its hooks have started. */
  kill(): void {
    if (this.#isOver) return
    this.#isOver = true
    closeSync(this.#marker)
    try {
      if (this.pid) process.kill(-this.pid, 'SIGKILL')
    } catch {
      // Nothing was left of the group.
    }
  }
}

/** A file that goes away by itself, however the two processes end. */
function openNameless(folder: string): number {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const path = join(folder, randomUUID())
  const fd = openSync(path, 'wx+', 0o600)
  rmSync(path)
  return fd
}
