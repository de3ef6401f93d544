import { join } from 'node:path'
import type { Locations } from '../core/locations.ts'
import { type Lock, tryLockFile } from '../system/lock.ts'

/** The right to be the daemon, or `undefined` while another process has it. */
export function tryLock({ socketFolder }: Locations): Lock | undefined {
  return tryLockFile(join(socketFolder, 'daemon.lock'))
}
