import { chownSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
// Scratch folders are removed with its help, and by then the compiler may no longer write its cache.
import '../../src/daemon/lock.ts'
import { ROOT } from '../../test/support/scratch.ts'

const NOBODY = 65534

/** Gives up root, if this process has it, and returns a folder in which it can still make scratch homes. */
export function dropPrivileges() {
  const parent = join(ROOT, '.cache/bench')
  mkdirSync(parent, { recursive: true })
  if (process.getuid() === 0) {
    chownSync(parent, NOBODY, NOBODY)
    process.setgroups([])
    process.setgid(NOBODY)
    process.setuid(NOBODY)
  }
  return parent
}
