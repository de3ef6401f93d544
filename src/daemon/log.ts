import { fstatSync, ftruncateSync, writeSync } from 'node:fs'
import { printable } from '../core/text.ts'
import { maskSecrets } from '../secrets/mask.ts'

const STDERR = 2
const MAX_LOG_BYTES = 1024 * 1024

/** Writes to standard error, which is `daemon.log` for a daemon that was started in the background. */
export function log(message: string): void {
  try {
    if (fstatSync(STDERR).size > MAX_LOG_BYTES) ftruncateSync(STDERR)
    writeSync(STDERR, `${new Date().toISOString()} ${printable(maskSecrets(message))}\n`)
  } catch {
    // With the disk full there is nowhere left to say so.
  }
}
