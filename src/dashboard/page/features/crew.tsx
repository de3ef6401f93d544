import type { VNode } from 'preact'
import { printable } from '../../../core/text.ts'
import type { LockView } from '../../../crew/bus/locks.ts'
import type { WindowView } from '../../../crew/bus/presence.ts'
import type { TaskStatus, TaskSummary } from '../../../crew/bus/task-views.ts'
import type { CrewStatus } from '../../../crew/machine/status.ts'
import { count, counted, duration, projectName, since } from '../format.ts'
import { Badge, Blank, Card, type Column, Table, type Tone } from '../parts.tsx'
import type { FeatureProps } from './feature.ts'

const WINDOW_TONES: Record<WindowView['state'], Tone> = { working: 'good', idle: 'plain', direct: 'busy' }
const TASK_TONES: Record<TaskStatus, Tone> = { open: 'plain', blocked: 'warn', claimed: 'busy', done: 'good' }

const WINDOWS: Column<WindowView>[] = [
  { title: 'State', cell: ({ state }) => <Badge tone={WINDOW_TONES[state]}>{state}</Badge> },
  { title: 'Window', kind: 'wide', cell: ({ address, status }) => <Noted text={address} note={status} /> },
  { title: 'Host', kind: 'minor', cell: ({ host }) => printable(host) },
  { title: 'Folder', kind: 'minor', cell: ({ folder }) => folder && projectName(folder) },
  { title: 'Last active', kind: 'number', cell: ({ last_active }) => `${since(Date.parse(last_active))} ago` },
]

const TASKS: Column<TaskSummary>[] = [
  { title: 'State', cell: ({ status }) => <Badge tone={TASK_TONES[status]}>{status}</Badge> },
  { title: 'Task', kind: 'wide', cell: ({ key, title }) => <Noted text={title} note={key} /> },
  { title: 'Held by', kind: 'name', cell: ({ holder = '' }) => printable(holder) },
]

const LOCKS: Column<LockView>[] = [
  { title: 'On', kind: 'wide', cell: ({ path, name = '', reason }) => <Noted text={path ?? name} note={reason} /> },
  { title: 'Held by', kind: 'name', cell: ({ holder }) => printable(holder) },
  { title: 'Ends in', kind: 'number', cell: (lock) => duration(Math.max(0, Date.parse(lock.expires_at) - Date.now())) },
]

export function CrewView({ report }: FeatureProps): VNode {
  const { windows, tasks, unfinished_tasks, locks } = report as CrewStatus
  if (windows.length + tasks.length + locks.length === 0) {
    return (
      <Blank title="No crew yet">
        Open a second window. The two will see each other here, with the tasks and files that each has claimed.
      </Blank>
    )
  }
  const shown = tasks.length < unfinished_tasks ? `${count(tasks.length)} of ` : ''
  return (
    <>
      <Card title="Windows" aside={counted(windows.length, 'window')}>
        <Table rows={windows} columns={WINDOWS} empty="No window is open." />
      </Card>
      <div class="pair">
        <Card title="Tasks" aside={`${shown}${count(unfinished_tasks)} unfinished`}>
          <Table rows={tasks} columns={TASKS} empty="The board is empty." />
        </Card>
        <Card title="Locks" aside={`${count(locks.length)} held`}>
          <Table rows={locks} columns={LOCKS} empty="Nothing is locked." />
        </Card>
      </div>
    </>
  )
}

function Noted({ text, note }: { text: string; note?: string }): VNode {
  return (
    <>
      {printable(text)}
      {note && <p class="note">{printable(note)}</p>}
    </>
  )
}
