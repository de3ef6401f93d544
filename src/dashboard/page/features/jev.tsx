import type { VNode } from 'preact'
import { dollars, printable } from '../../../core/text.ts'
import type { Spent } from '../../../jev/spend.ts'
import type { JevStatus } from '../../../jev/status.ts'
import type { RouterStatus } from '../../../router/feature.ts'
import { count, HOST_NAMES, projectName } from '../format.ts'
import { Blank, Card, type Column, Meter, Stat, Stats, Table } from '../parts.tsx'
import { type FeatureProps, reportOf } from './feature.ts'
import { Routes, RoutingStats } from './routes.tsx'

type Window = FeatureProps['status']['windows'][number]

const BY_WINDOW: Column<Window>[] = [
  { title: 'Project', kind: 'wide', cell: ({ root }) => projectName(root) },
  { title: 'Host', kind: 'minor', cell: ({ host }) => HOST_NAMES[host] },
  { title: 'Cost', kind: 'number', cell: ({ session_usd }) => dollars(session_usd) },
]

export function JevView({ report, status }: FeatureProps): VNode {
  const jev = report as JevStatus
  if (!jev.logged_in) {
    return (
      <Blank title="Jev is off">
        <code>gaffer login</code> lets Jev judge the commands that the guard does not know, and choose models. Until
        then nothing leaves this machine.
      </Blank>
    )
  }
  const { today, today_usd, daily_usd, model } = jev
  const router = reportOf(status, 'router') as RouterStatus | undefined
  const calls = today.reduce((sum, spent) => sum + spent.calls, 0)
  const byPurpose: Column<Spent>[] = [
    { title: 'Asked by', cell: ({ purpose }) => printable(purpose) },
    { title: 'Share', kind: 'wide', cell: ({ usd }) => <Meter share={usd / today_usd} /> },
    { title: 'Calls', kind: 'number', cell: (spent) => count(spent.calls) },
    { title: 'Cost', kind: 'number', cell: ({ usd }) => dollars(usd) },
  ]
  return (
    <>
      <Stats>
        <Stat label="Spent today" value={dollars(today_usd)}>
          of a daily cap of {dollars(daily_usd)}
        </Stat>
        <Stat label="Calls today" value={count(calls)}>
          to {printable(model)}
        </Stat>
        {router && <RoutingStats {...router} />}
      </Stats>
      <div class="pair">
        <Card title="Spend today">
          <Table rows={today} columns={byPurpose} empty="Jev has not been asked anything today." />
        </Card>
        <Card title="Spend by open window">
          <Table rows={status.windows} columns={BY_WINDOW} empty="No window is open." />
        </Card>
      </div>
      {router && <Routes {...router} />}
    </>
  )
}
