import { cpus } from 'node:os'

export function percentile(samples, fraction) {
  const sorted = samples.toSorted((a, b) => a - b)
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))]
}

export const median = (samples) => percentile(samples, 0.5)
export const mean = (samples) => samples.reduce((sum, sample) => sum + sample, 0) / samples.length

/** The milliseconds that `work` takes. */
export async function time(work) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

/** Prints objects as a Markdown table, with numbers to three significant digits. */
export function printTable(title, rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))]
  const cell = (value) =>
    typeof value === 'number' ? Number(value.toPrecision(3)).toLocaleString('en') : (value ?? '')
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => cell(row[column])))]
  console.log(`\n${title} (${cpus().length} cores, Node ${process.version})\n`)
  for (const line of lines) console.log(`| ${line.join(' | ')} |`)
}
