import { MINUTE } from '../core/units.ts'
import { type Activity, type Figures, RANGES, type Range } from './api.ts'
import type { Indexed } from './decision-index.ts'

/** Figures for each step of a range that ends now. Steps begin at round times of the local clock. */
export function activityOf(entries: readonly Indexed[], range: Range, now: number): Activity {
  const { steps, stepMs } = RANGES[range]
  const intoStep = (now - new Date(now).getTimezoneOffset() * MINUTE) % stepMs
  const start = now - intoStep - (steps - 1) * stepMs
  const within = entries.filter(({ at }) => at >= start && at < start + steps * stepMs)

  const buckets = Array.from({ length: steps }, (): Indexed[] => [])
  for (const entry of within) buckets[Math.floor((entry.at - start) / stepMs)]?.push(entry)
  return {
    range,
    total: figuresOf(within),
    steps: buckets.map((bucket, step) => ({ at: start + step * stepMs, ...figuresOf(bucket) })),
  }
}

function figuresOf(entries: readonly Indexed[]): Figures {
  const counts = { saved: 0, stopped: 0, other: 0 }
  const times = new Float64Array(entries.length)
  entries.forEach(({ savedPrompt, verdict, ms }, at) => {
    if (savedPrompt) counts.saved++
    else counts[verdict === 'ask' || verdict === 'deny' ? 'stopped' : 'other']++
    times[at] = ms
  })
  times.sort()
  const percentile = (share: number): number | undefined => times[Math.ceil(times.length * share) - 1]
  return { ...counts, median_ms: percentile(0.5), p95_ms: percentile(0.95) }
}
