import type { Settings } from '../../config/settings.ts'
import type { Locations } from '../../core/locations.ts'
import { MB } from '../../core/units.ts'
import type { RunFlags } from '../isolate.ts'
import type { Finding, Report } from '../worker.ts'

const MAX_FINDINGS = 200

/** What a built-in worker is handed, inside its own process. */
export interface Job<Previous = unknown> extends RunFlags {
  root: string
  locations: Locations
  settings: Settings
  previous?: Previous
}

export function emptyReport(summary: string, gaps: string[] = []): Report {
  return { state: 'empty', summary: [summary, ...gaps].join(' '), findings: [], details: [] }
}

/** `gaps` are sentences about what was not looked at. With one, finding nothing is not "ok". */
export function reportOf(summary: string, findings: Finding[], gaps: string[] = []): Report {
  const unlisted = findings.length - MAX_FINDINGS
  return {
    state: findings.length > 0 ? 'findings' : gaps.length > 0 ? 'partial' : 'ok',
    summary: [summary, ...gaps].join(' '),
    findings: findings.slice(0, MAX_FINDINGS),
    details: unlisted > 0 ? [`…and ${unlisted} more.`] : [],
  }
}

export function megabytes(bytes: number): number {
  return Math.round((bytes / MB) * 10) / 10
}

export function sum(numbers: Iterable<number>): number {
  let total = 0
  for (const number of numbers) total += number
  return total
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}
