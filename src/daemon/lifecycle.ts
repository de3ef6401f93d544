import { once } from 'node:events'
import { rmSync, statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { writeAtomically } from '../system/files.ts'
import { keepHeapSmall } from './heap.ts'
import { pidPath } from './launch.ts'
import { tryLock } from './lock.ts'
import { log } from './log.ts'
import { makePrivate } from './socket-folder.ts'

const MAX_TEND_MS = 5000
const SETTLED_AFTER_MS = 100
const CLOSE_WITHIN_MS = 1000

/** Makes this process the daemon until it is stopped, outdated or idle. False when there is one already. */
export async function becomeDaemon(locations: Locations): Promise<boolean> {
  process.umask(0o077)
  makePrivate(locations.socketFolder)
  const lock = tryLock(locations)
  if (!lock) return false

  // Loaded only by the winner, since twenty windows may have started a daemon each.
  const [{ assemble }, { createCallServer }] = await Promise.all([import('./assemble.ts'), import('./server.ts')])
  const service = assemble(locations, log)
  let lastRequest = Date.now()
  let leaving = false

  async function leave(why: string, byUser = false): Promise<void> {
    if (leaving) return
    leaving = true
    log(`Leaving: ${why}.`)
    // Closing the server removes whatever is at the socket's path, which may be a successor's by now.
    if (ownsSocket()) server.close()
    await Promise.race([service.close(byUser), sleep(CLOSE_WITHIN_MS)])
    await new Promise(setImmediate)
    lock?.release()
    process.exit(0)
  }

  const server = createCallServer({
    calls: service.calls,
    onRequest: () => {
      lastRequest = Date.now()
    },
    onNewerBuild: () => void leave('a newer build is here'),
    log,
  })
  rmSync(locations.socket, { force: true })
  await once(server.listen(locations.socket), 'listening')
  const ownsSocket = watchIdentity(locations.socket)

  function tend(): void {
    if (service.isNeeded()) lastRequest = Date.now()
    if (!ownsSocket()) void leave('the socket was removed')
    else if (Date.now() - lastRequest >= service.idleAfterMs()) void leave('idle')
    else setTimeout(tend, Math.min(MAX_TEND_MS, service.idleAfterMs() / 2))
  }
  tend()
  setTimeout(keepHeapSmall, SETTLED_AFTER_MS)

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void leave(signal, true))
  process.on('uncaughtException', (error) => log(`Unexpected: ${error?.stack ?? error}`))
  try {
    writeAtomically(pidPath(locations), `${process.pid}\n`)
  } catch (error) {
    log(`The pid could not be saved: ${messageOf(error)}`)
  }
  return true
}

/** Says whether `path` is still the file that it is now. */
function watchIdentity(path: string): () => boolean {
  const identify = (): string | undefined => {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats && `${stats.ino} ${stats.birthtimeMs}`
  }
  const first = identify()
  return () => identify() === first
}
