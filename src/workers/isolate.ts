import { fork } from 'node:child_process'
import { constants, setPriority } from 'node:os'
import type { Locations } from '../core/locations.ts'
import { entryPath } from '../system/installation.ts'
import type { WorkerName } from './configs.ts'
import type { Outcome } from './worker.ts'

export interface RunFlags {
  /** For `cache`: say what would be removed, and remove nothing. */
  dryRun?: boolean
  /** For `security`: accept all that is found now, so that only new findings are reported. */
  baseline?: boolean
}

/** What a worker's process is asked to do. */
export interface Order extends RunFlags {
  job: { name: WorkerName } | { file: string }
  root: string
  locations: Locations
  previous?: unknown
}

/** Runs an order in a low-priority process. When `signal` aborts, that process and all that it started are killed. */
export function runIsolated<Data>(order: Order, signal?: AbortSignal): Promise<Outcome<Data>> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const child = fork(entryPath('workers'), {
      cwd: '/',
      env: { ...process.env, HOME: order.locations.home },
      // V8's helper threads would take every core, and a verdict would wait out their time slices.
      execArgv: ['--single-threaded'],
      // In a process group of its own, so that one signal reaches its children too.
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    child.on('error', reject)
    const { pid } = child
    if (pid === undefined) return

    let outcome: Outcome<Data> | undefined
    const kill = (): void => unlessGone(() => process.kill(-pid, 'SIGKILL'))
    unlessGone(() => setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL))
    signal?.addEventListener('abort', kill)
    child.once('message', (message) => {
      outcome = message as Outcome<Data>
      kill()
    })
    child.once('exit', (code, killedBy) => {
      signal?.removeEventListener('abort', kill)
      if (!outcome) kill()
      resolve(
        outcome ?? { success: false, error: `Its process ended (${killedBy ?? `status ${code}`}) with no result.` },
      )
    })
    child.send(order)
  })
}

function unlessGone(act: () => void): void {
  try {
    act()
  } catch {
    // The process has ended already, or its priority is lower still.
  }
}
