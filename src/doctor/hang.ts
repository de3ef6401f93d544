import type { Locations } from '../core/locations.ts'
import { askDaemon } from '../daemon/client.ts'
import { pidPath } from '../daemon/launch.ts'
import { assertPrivate } from '../daemon/socket-folder.ts'
import type { Problem } from '../hosts/install/installer.ts'
import { readText } from '../system/files.ts'
import { isAlive } from '../system/processes.ts'

const HELLO_WITHIN_MS = 1000

/** For after a call has failed: a daemon that is only slow at something still says hello. */
export async function findHang(locations: Locations): Promise<Problem | undefined> {
  let pid: number
  try {
    // A folder that is refused fails a hello too, and has an error of its own.
    assertPrivate(locations.socketFolder)
    pid = Number(readText(pidPath(locations)))
  } catch {
    return undefined
  }
  if (!pid || !isAlive(pid)) return undefined
  try {
    await askDaemon(locations, 'hello', {}, { timeoutMs: HELLO_WITHIN_MS })
    return undefined
  } catch {
    return {
      problem: `The daemon (pid ${pid}) is hung or suspended, so only the guard is at work.`,
      fix: 'Run `gaffer daemon stop` to end it. The next event starts a new one.',
    }
  }
}
