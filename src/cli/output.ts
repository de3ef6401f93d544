import { printable } from '../core/text.ts'
import { writeOutput } from './stdio.ts'

export interface ReportOptions {
  json?: boolean
}

/** Prints `data` as JSON, or else the text that `describe` makes of it, with control characters disarmed. */
export function report<T>(options: ReportOptions, data: T, describe: (data: T) => string): void {
  void writeOutput(Buffer.from(`${options.json ? JSON.stringify(data) : printable(describe(data))}\n`))
}

/**
 * Rows as lines, with every column but the last padded to its widest cell. No cell can pass for a row: a line break
 * stays in its column in the last one, and is shown as an escape in any other.
 */
export function table(rows: readonly (readonly string[])[]): string {
  const shown = rows.map((row) => ({
    leading: row.slice(0, -1).map((cell) => printable(cell).replaceAll('\n', '\\n')),
    last: row.at(-1) ?? '',
  }))
  const widths: number[] = []
  for (const { leading } of shown) {
    for (const [at, cell] of leading.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length)
  }
  return shown
    .map(({ leading, last }) => {
      const start = leading.map((cell, at) => `${cell.padEnd(widths[at] ?? 0)}  `).join('')
      return (start + last.replaceAll('\n', `\n${' '.repeat(start.length)}`)).trimEnd()
    })
    .join('\n')
}
