export type AlertLevel = 'ok' | 'warning' | 'critical'

/** A limit on a number in a worker's data. */
export interface Threshold {
  /** The number's key, with dots for depth: `queue.length`. */
  metric: string
  /** Each level holds from its value upwards. */
  warning?: number
  critical?: number
  /** A few words for the status line. */
  label?(value: number): string
  /** The number counts problems, so each rise is news. */
  counts?: boolean
  /** Told once, and kept off the status line. */
  quiet?: boolean
  /** For a reading that soon goes out of date: how long it stays on the status line. */
  lastsMs?: number
}

export interface Alert {
  worker: string
  metric: string
  level: AlertLevel
  value: number
  message: string
  /** When it leaves the status line, if no later run has removed it. */
  shownUntil?: number
}

export interface Assessment {
  /** All that are over their limit now. */
  standing: Alert[]
  changed: Alert[]
}

/** Holds `data` against the thresholds, and against the alerts that stood before. */
export function assess(worker: string, thresholds: readonly Threshold[], data: unknown, before: Alert[]): Assessment {
  const assessment: Assessment = { standing: [], changed: [] }
  for (const threshold of thresholds) {
    const value = valueAt(data, threshold.metric)
    if (typeof value !== 'number') continue
    const alert = alertFor(worker, threshold, value)
    const old = before.find(({ metric }) => metric === threshold.metric)
    const rose = threshold.counts && old && value > old.value
    if (alert.level !== 'ok') assessment.standing.push(alert)
    if (alert.level !== (old?.level ?? 'ok') || rose) assessment.changed.push(alert)
  }
  return assessment
}

/** Nothing, unless something deserves the user's eye. */
export function statusLineOf(alerts: Alert[], now = Date.now()): string | undefined {
  const shown = alerts.filter(({ shownUntil = Number.POSITIVE_INFINITY }) => now < shownUntil)
  return shown.map(({ message }) => message).join(' · ') || undefined
}

function alertFor(worker: string, threshold: Threshold, value: number): Alert {
  const { metric, label, quiet, lastsMs } = threshold
  const level = (['critical', 'warning'] as const).find((name) => value >= (threshold[name] ?? Number.NaN)) ?? 'ok'
  const shownUntil = quiet ? 0 : lastsMs && Date.now() + lastsMs
  return { worker, metric, level, value, message: label?.(value) ?? `${metric} is ${value}`, shownUntil }
}

function valueAt(data: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data)
}
