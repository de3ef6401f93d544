import { printable } from '../core/text.ts'

export interface ReportOptions {
  json?: boolean
}

/** Prints `data` as JSON, or else the text that `describe` makes of it, with control characters disarmed. */
export function report<T>(options: ReportOptions, data: T, describe: (data: T) => string): void {
  process.stdout.write(`${options.json ? JSON.stringify(data) : printable(describe(data))}\n`)
}

/** Rows as lines, with every column but the last padded to its widest cell. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = []
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length)
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}
