import { writeFile } from 'node:fs'
import { constants } from 'node:os'
import { isMainThread, parentPort, Worker as Thread, workerData } from 'node:worker_threads'
import { messageOf } from '../core/text.ts'
import { entryPath } from '../system/installation.ts'
import type { Order } from './isolate.ts'

const MAX_HEAP_MB = 1024

/** The main thread stays idle, so that it sees its parent die however busy the worker is. */
function supervise(): void {
  const leave = (): void => void process.kill(-process.pid, 'SIGKILL')
  const fail = (error: unknown): void => void process.send?.({ success: false, error: messageOf(error) })
  process.on('disconnect', leave)
  // Linux may share the CPU among sessions first, and this process has its own. Elsewhere there is no such file.
  writeFile('/proc/self/autogroup', String(constants.priority.PRIORITY_BELOW_NORMAL), () => {})
  process.once('message', (order) => {
    const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB }
    new Thread(entryPath('workers'), { workerData: order, resourceLimits })
      .once('message', (outcome) => process.send?.(outcome))
      .once('error', fail)
      .once('exit', (code) => fail(`It exited with status ${code} and no result.`))
  })
}

async function work(): Promise<void> {
  const { carryOut } = await import('./jobs/dispatch.ts')
  parentPort?.postMessage(await carryOut(workerData as Order))
}

if (isMainThread) supervise()
else void work()
