import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { type Activity, type DecisionQuery, RANGES, type Range } from '../../api.ts'
import { Chart } from '../charts/chart.tsx'
import { linearScale, logScale } from '../charts/scales.ts'
import { count, counted, duration, percent } from '../format.ts'
import { useLive } from '../live.ts'
import { Choice, Heading, Stat, Stats } from '../parts.tsx'
import { Journal } from './journal.tsx'

const RANGE_OPTIONS = Object.entries(RANGES).map(([value, { label }]) => ({ value: value as Range, label }))
const LEAST_MS = 0.1

export function DecisionsView(): VNode {
  const [range, setRange] = useState<Range>('24h')
  const [query, setQuery] = useState<DecisionQuery>({})
  const { data: activity } = useLive<Activity>('activity', { range })
  const refine = (change: DecisionQuery): void => setQuery((old) => ({ ...old, before: undefined, ...change }))
  return (
    <>
      <Heading title="Decisions">
        <Choice label="Period" options={RANGE_OPTIONS} chosen={range} onChoose={setRange} />
      </Heading>
      {activity && <Totals {...activity} />}
      {activity && <Charts steps={activity.steps} onPick={(from, to) => refine({ from, to })} />}
      <Journal query={query} refine={refine} />
    </>
  )
}

function Totals({ range, total: { saved, stopped, other, median_ms, p95_ms } }: Activity): VNode {
  const all = saved + stopped + other
  return (
    <Stats>
      <Stat label="Prompts saved" value={count(saved)}>
        {all > 0
          ? `at most, in ${counted(all, 'decision')} (${percent(saved / all)})`
          : `no decisions in ${RANGES[range].label}`}
      </Stat>
      <Stat label="Stopped" value={count(stopped)}>
        asked about or denied
      </Stat>
      <Stat label="Left to the host" value={count(other)}>
        Gaffer changed nothing
      </Stat>
      <Stat label="Median latency" value={duration(median_ms)}>
        {all > 0 ? `95% within ${duration(p95_ms)}` : 'time taken to decide'}
      </Stat>
    </Stats>
  )
}

function Charts({ steps, onPick }: { steps: Activity['steps']; onPick(from: number, to: number): void }): VNode {
  const shared = { times: steps.map(({ at }) => at), empty: 'Nothing in this period', onPick }
  return (
    <div class="pair">
      <Chart
        {...shared}
        title="Prompts saved"
        format={count}
        scale={linearScale(Math.max(...steps.map(({ saved, stopped, other }) => saved + stopped + other)))}
        series={[
          { label: 'Saved', tone: 'good', mark: 'bars', values: steps.map(({ saved }) => saved) },
          { label: 'Left', tone: 'plain', mark: 'bars', values: steps.map(({ other }) => other) },
          { label: 'Stopped', tone: 'warn', mark: 'bars', values: steps.map(({ stopped }) => stopped) },
        ]}
      />
      <Chart
        {...shared}
        title="Latency"
        format={duration}
        scale={logScale(LEAST_MS, Math.max(...steps.map(({ p95_ms }) => p95_ms ?? 0)))}
        series={[
          { label: 'Median', tone: 'busy', mark: 'area', values: steps.map(({ median_ms }) => median_ms) },
          { label: '95th percentile', tone: 'plain', mark: 'line', values: steps.map(({ p95_ms }) => p95_ms) },
        ]}
      />
    </div>
  )
}
