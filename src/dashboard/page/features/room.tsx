import type { VNode } from 'preact'
import { printable } from '../../../core/text.ts'
import { formatBytes, GB } from '../../../core/units.ts'
import type { JobStatus, MemorySample, RoomStatus } from '../../../room/status.ts'
import { Chart } from '../charts/chart.tsx'
import { linearScale } from '../charts/scales.ts'
import { count, duration, percent, projectName, since, when } from '../format.ts'
import { Badge, Card, type Column, Meter, Notice, Stat, Stats, Table } from '../parts.tsx'
import type { FeatureProps } from './feature.ts'

const STEP_MS = 5000
const STEPS = 60
const OBSTACLES = { memory: 'memory', jobs: 'job limit', cpu: 'processor', turn: 'its turn' }

const COMMAND: Column<JobStatus> = {
  title: 'Command',
  kind: 'wide',
  cell: ({ command, root }) => (
    <>
      <samp>{printable(command)}</samp>
      <p class="note">{projectName(root)}</p>
    </>
  ),
}

const RUNNING: Column<RoomStatus['running'][number]>[] = [
  COMMAND,
  {
    title: 'Memory',
    cell: (job) => (
      <>
        {formatBytes(job.used_bytes)} <span class="note">of {expected(job)}</span>
        <p>
          <Meter share={job.used_bytes / job.expected_bytes} />
        </p>
      </>
    ),
  },
  {
    title: 'For',
    kind: 'number',
    cell: (job) => (
      <>
        {since(job.since)}
        {job.expected_ms !== undefined && <p class="note">of {duration(job.expected_ms)}</p>}
      </>
    ),
  },
]

const WAITING: Column<RoomStatus['queue'][number]>[] = [
  COMMAND,
  { title: 'Needs', kind: 'minor', cell: expected },
  { title: 'Waits for', cell: (job) => <Badge tone="warn">{OBSTACLES[job.waits_for]}</Badge> },
  { title: 'For', kind: 'number', cell: (job) => since(job.since) },
]

export function RoomView({ report }: FeatureProps): VNode {
  const { enabled, capacity, running, queue, history } = report as RoomStatus
  const [first] = queue
  return (
    <>
      {!enabled && <Notice text="The waiting room is off. Set `room.enabled = true` in config.toml to turn it on." />}
      <Stats>
        <Stat label="Running" value={count(running.length)}>
          {capacity.cap_jobs === undefined ? 'builds, tests and installs' : `of at most ${capacity.cap_jobs}`}
        </Stat>
        <Stat label="Waiting" value={count(queue.length)}>
          {first ? `the first for ${since(first.since)}` : 'nobody is in line'}
        </Stat>
        <Stat label="Room for" value={formatBytes(capacity.free_bytes)}>
          {formatBytes(capacity.available_bytes)} of {formatBytes(capacity.total_bytes)} is available
        </Stat>
        <Stat label="Processor pressure" value={percent(capacity.cpu_pressure)}>
          on {capacity.cpus} cores
        </Stat>
      </Stats>
      <Charts history={history} totalBytes={capacity.total_bytes} />
      <div class="pair">
        <Card title="Running">
          <Table rows={running} columns={RUNNING} empty="No heavy command is running." />
        </Card>
        <Card title="In line">
          <Table rows={queue} columns={WAITING} empty="Nothing is waiting." />
        </Card>
      </div>
    </>
  )
}

function expected({ expected_bytes, learned }: JobStatus): string {
  return `${learned ? '' : '~'}${formatBytes(expected_bytes)}`
}

function Charts({ history, totalBytes }: { history: MemorySample[]; totalBytes: number }): VNode {
  const end = Math.floor((history.at(-1)?.at ?? Date.now()) / STEP_MS) * STEP_MS
  const times = Array.from({ length: STEPS }, (_, step) => end - (STEPS - 1 - step) * STEP_MS)
  const samples = times.map((from) => history.findLast(({ at }) => at >= from && at < from + STEP_MS))
  const valuesOf = (key: keyof MemorySample): (number | undefined)[] => samples.map((sample) => sample?.[key])
  return (
    <div class="pair">
      <Chart
        title="Memory"
        times={times}
        nameStep={when}
        format={formatBytes}
        empty="Not measured yet"
        scale={linearScale(totalBytes, GB)}
        series={[
          { label: 'Available', tone: 'good', mark: 'line', values: valuesOf('available_bytes') },
          { label: 'Reserved', tone: 'plain', mark: 'area', values: valuesOf('reserved_bytes') },
          { label: 'Used by jobs', tone: 'busy', mark: 'area', values: valuesOf('used_bytes') },
        ]}
      />
      <Chart
        title="Jobs"
        times={times}
        nameStep={when}
        format={count}
        empty="None in the last five minutes"
        scale={linearScale(Math.max(0, ...history.map(({ running, waiting }) => running + waiting)))}
        series={[
          { label: 'Running', tone: 'busy', mark: 'bars', values: valuesOf('running') },
          { label: 'Waiting', tone: 'warn', mark: 'bars', values: valuesOf('waiting') },
        ]}
      />
    </div>
  )
}
