import { readKernelFile } from './files.ts'

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0)
    return true
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** A dead process keeps its pid until it is reaped, which in a container with no init is never. */
export function isUnreaped(pid: number): boolean {
  return /\) Z [^)]*$/.test(readKernelFile(`/proc/${pid}/stat`))
}

export function hasEnded(pid: number): boolean {
  return !isAlive(pid) || isUnreaped(pid)
}
