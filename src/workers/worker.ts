import type { Locations } from '../core/locations.ts'
import type { Alert, Threshold } from './alerts.ts'

export interface WorkerContext {
  root: string
  locations: Locations
  /** Aborts at the timeout, and when the manager stops. */
  signal: AbortSignal
  /** The data of the last run that succeeded. */
  previous?: unknown
}

export interface WorkerOptions {
  /** Whether `start` runs it. `runWorker` always does. */
  enabled?: boolean
  /** Without one, `start` runs it only when its output is missing or stale. */
  intervalMs?: number
  timeoutMs?: number
  thresholds?: readonly Threshold[]
}

/** Returns its data, or `{success, data, error}`. A worker that throws has failed. */
export interface Worker {
  (context: WorkerContext): unknown
  /** What `register` uses for the options that it is not given. */
  defaults?: WorkerOptions
}

export interface Outcome<Data = unknown> {
  success: boolean
  data?: Data
  error?: string
}

export interface WorkerResult<Data = unknown> extends Outcome<Data> {
  worker: string
  ms: number
  /** The thresholds whose state this run changed. */
  alerts: Alert[]
}

/** A problem at a place. */
export interface Finding {
  kind: string
  /** From the project's folder, or absolute for a file outside it. */
  file: string
  line?: number
  message: string
}

/** What each built-in worker's data holds, besides its own figures. */
export interface Report {
  /** `empty` is for a run that had nothing to look at, and `partial` for one that found nothing in the part it saw. */
  state: 'ok' | 'findings' | 'partial' | 'empty'
  summary: string
  /** The first 200. The report's own counts are of all. */
  findings: Finding[]
  /** The rest, as lines for a person. */
  details: string[]
}
