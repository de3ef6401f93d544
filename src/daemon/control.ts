import { setTimeout as sleep } from 'node:timers/promises'
import type { Locations } from '../core/locations.ts'
import { readText } from '../system/files.ts'
import { askDaemon } from './client.ts'
import { launchDaemon, logPath, pidPath } from './launch.ts'

export interface Greeting {
  pid: number
  version: string
}

const START_WITHIN_MS = 20_000
const ANSWER_WITHIN_MS = 3000
const STOP_WITHIN_MS = 3000
const POLL_MS = 4
/** A daemon that is giving way holds the lock a moment longer, and then ours must be launched again. */
const RELAUNCH_AFTER_MS = 200

/** Resolves once a daemon at least as new as this build answers, starting one if need be. */
export async function ensureDaemon(locations: Locations, withinMs = START_WITHIN_MS): Promise<Greeting> {
  const deadline = Date.now() + withinMs
  let launchAt = 0
  let crashed = false
  while (Date.now() < deadline && !crashed) {
    const greeting = await askDaemon<Greeting>(locations, 'hello', {}, { timeoutMs: ANSWER_WITHIN_MS })
    if (greeting) return greeting
    if (Date.now() >= launchAt) {
      launchAt = Number.POSITIVE_INFINITY
      launchDaemon(locations).once('close', (status) => {
        crashed = status !== 0
        launchAt = Date.now() + RELAUNCH_AFTER_MS
      })
    }
    await sleep(POLL_MS)
  }
  const lastWords = readText(logPath(locations))?.trimEnd().split('\n').at(-1)
  throw new Error(`The daemon did not start. ${logPath(locations)} ends: ${lastWords}`)
}

/** Resolves with the pid of the daemon that it ended, if one ran. A daemon that does not leave is killed. */
export async function stopDaemon(locations: Locations): Promise<number | undefined> {
  const { tryLock } = await import('./lock.ts')
  // A pid is believed only while the lock is held, since a dead daemon's may have gone to another process.
  const isRunning = (): boolean => {
    const lock = tryLock(locations)
    lock?.release()
    return !lock
  }
  const pid = Number(readText(pidPath(locations)))
  if (!pid || !isRunning()) return undefined
  const isSameDaemon = (): boolean => isRunning() && Number(readText(pidPath(locations)) ?? pid) === pid
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    if (!isSameDaemon()) break
    // One that is suspended must wake to save its journal.
    process.kill(pid, 'SIGCONT')
    process.kill(pid, signal)
    const deadline = Date.now() + STOP_WITHIN_MS
    while (isSameDaemon() && Date.now() < deadline) await sleep(POLL_MS)
  }
  return pid
}
