import { closeSync, openSync, readSync } from 'node:fs'

/** Several times what a model can write in one answer. A longer line is a picture or a tool's output. */
export const MAX_LINE_BYTES = 4 * 1024 * 1024
const NEWLINE = 0x0a

/** Reads files line by line through one buffer, so that memory does not depend on what they hold. */
export class LineReader {
  bytesRead = 0
  /** Lines passed over for their length. */
  oversized = 0
  readonly #buffer = Buffer.allocUnsafe(MAX_LINE_BYTES + 1)
  readonly #onRead: (bytesRead: number) => void

  constructor(onRead: (bytesRead: number) => void) {
    this.#onRead = onRead
  }

  /** Each line is a view of the buffer, good until the next is taken. */
  *read(path: string): Generator<Buffer> {
    const file = openSync(path, 'r')
    try {
      yield* this.#split(file)
    } finally {
      closeSync(file)
    }
  }

  *#split(file: number): Generator<Buffer> {
    const buffer = this.#buffer
    let kept = 0
    let isSkipping = false
    for (let count = this.#fill(file, kept); count > 0; count = this.#fill(file, kept)) {
      const filled = buffer.subarray(0, kept + count)
      let start = 0
      for (let end = filled.indexOf(NEWLINE, kept); end >= 0; end = filled.indexOf(NEWLINE, start)) {
        if (!isSkipping) yield filled.subarray(start, end)
        isSkipping = false
        start = end + 1
      }
      if (filled.length - start > MAX_LINE_BYTES && !isSkipping) {
        this.oversized++
        isSkipping = true
      }
      kept = isSkipping ? 0 : filled.copy(buffer, 0, start)
    }
    if (kept > 0) yield buffer.subarray(0, kept)
  }

  #fill(file: number, offset: number): number {
    const count = readSync(file, this.#buffer, offset, this.#buffer.length - offset, null)
    this.bytesRead += count
    this.#onRead(this.bytesRead)
    return count
  }
}
