import { readSync, writeSync } from 'node:fs'

/**
 * A few bytes of an open file in which the hooks' process notes whose code is running. The daemon can read them when
 * that process is stuck or dead, and so can't be asked.
 */
export interface Mark {
  file: number
  /** By `sharedClock`, when the code will have held the process for too long. */
  until: number
}

export const MARKER_FD = 4

const cells = new Float64Array(2)

/** Milliseconds that both processes agree on, and that no change of the time of day moves. */
export function sharedClock(): number {
  const [whole, nanoseconds] = process.hrtime()
  return whole * 1e3 + nanoseconds / 1e6
}

export function writeMark(mark: Mark | undefined): void {
  cells[0] = mark?.file ?? 0
  cells[1] = mark?.until ?? 0
  try {
    writeSync(MARKER_FD, cells, 0, cells.byteLength, 0)
  } catch {
    // A full disk costs the name of a culprit, not a verdict.
  }
}

export function readMark(fd: number): Mark | undefined {
  cells.fill(0)
  readSync(fd, cells, 0, cells.byteLength, 0)
  const [file = 0, until = 0] = cells
  return until > 0 ? { file, until } : undefined
}
