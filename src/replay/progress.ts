import { formatBytes } from '../core/units.ts'

const REDRAW_MS = 100
const BAR_CELLS = 24
const CLEAR_LINE = '\r\x1b[K'

/** A bar on one line of a terminal. Anywhere else it writes nothing. */
export class ProgressBar {
  readonly #stream: NodeJS.WriteStream
  #drawnAt = Number.NEGATIVE_INFINITY

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream
  }

  show(done: number, total: number): void {
    if (!this.#stream.isTTY || performance.now() - this.#drawnAt < REDRAW_MS) return
    this.#drawnAt = performance.now()
    // A file may grow as it is read, and a pipe has no size.
    const share = done / Math.max(done, total, 1)
    const bar = '█'.repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, '░')
    const line = `${bar} ${Math.floor(share * 100)}%  ${formatBytes(done)} of ${formatBytes(Math.max(done, total))}`
    this.#stream.write(CLEAR_LINE + line.slice(0, (this.#stream.columns || Number.POSITIVE_INFINITY) - 1))
  }

  clear(): void {
    if (this.#stream.isTTY) this.#stream.write(CLEAR_LINE)
  }
}
