import { HOUR, MINUTE } from '../core/units.ts'
import type { Verdict } from '../core/verdict.ts'
import type { DaemonStatus } from '../daemon/status.ts'
import type { Explanation, JournalEntry } from '../store/journal-schema.ts'

/** The stretches of time that the charts can show. */
export const RANGES = {
  '1h': { label: '1 hour', steps: 60, stepMs: MINUTE },
  '24h': { label: '24 hours', steps: 48, stepMs: HOUR / 2 },
  '7d': { label: '7 days', steps: 56, stepMs: 3 * HOUR },
  '30d': { label: '30 days', steps: 60, stepMs: 12 * HOUR },
} as const

export type Range = keyof typeof RANGES

export const PAGE_SIZE = 50
export const MAX_SEARCH_CHARS = 200

export interface Figures {
  /** Calls allowed in a mode that prompts. */
  saved: number
  /** Asked about or denied. */
  stopped: number
  other: number
  /** Time spent deciding, without time in the waiting room. Absent when nothing was decided. */
  median_ms?: number
  p95_ms?: number
}

export interface Activity {
  range: Range
  total: Figures
  steps: (Figures & { at: number })[]
}

export interface DecisionQuery {
  /** Words that must all occur, in any case. */
  text?: string
  verdict?: Verdict
  root?: string
  from?: number
  to?: number
  /** Only decisions older than the one with this `seq`. */
  before?: number
}

export type Decision = Omit<JournalEntry, 'explanation'> & Explanation & { seq: number }

export interface DecisionPage {
  /** Newest first. */
  decisions: Decision[]
  /** How many matches come before this page. */
  newer: number
  /** Matches of the query, were it for each verdict in turn. */
  counts: Record<Verdict, number>
  /** Of the whole journal. */
  total: number
  roots: string[]
}

export interface Now {
  /** Absent while the daemon is not running, or does not answer. */
  status?: DaemonStatus
  problem?: string
}
