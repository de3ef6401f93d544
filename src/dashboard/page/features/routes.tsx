import type { VNode } from 'preact'
import { dollars, oneLine, printable } from '../../../core/text.ts'
import type { RouterStatus } from '../../../router/feature.ts'
import type { Route } from '../../../store/routes.ts'
import { count, counted, NOTHING, projectName, when } from '../format.ts'
import { Badge, Card, type Column, Stat, Table } from '../parts.tsx'

const PROMPT_CHARS = 120

const ROUTES: Column<Route>[] = [
  { title: 'When', kind: 'minor', cell: ({ at }) => when(at) },
  { title: 'Model', cell: ({ own, tier }) => <Badge tone={tier === own ? 'plain' : 'busy'}>{tier}</Badge> },
  {
    title: 'Prompt',
    kind: 'wide',
    cell: ({ prompt, line }) => (
      <>
        {oneLine(prompt, PROMPT_CHARS)}
        <p class="note">{printable(line)}</p>
      </>
    ),
  },
  { title: 'Project', kind: 'minor', cell: ({ root }) => projectName(root) },
  { title: 'Outcome', kind: 'minor', cell: ({ outcome }) => outcome ?? NOTHING },
  { title: 'Saving', kind: 'number', cell: ({ saved_usd }) => dollars(saved_usd) },
]

export function RoutingStats({ enabled, turns, moved, saved_usd }: RouterStatus): VNode {
  return (
    <>
      <Stat label="Turns moved" value={count(moved)}>
        {enabled ? `of ${counted(turns, 'turn')} considered` : 'the router is off'}
      </Stat>
      <Stat label="Estimated saving" value={dollars(saved_usd)}>
        in all, net of cache and Jev
      </Stat>
    </>
  )
}

export function Routes({ enabled, recent }: RouterStatus): VNode {
  const empty = enabled ? 'No turn has been routed yet.' : 'Set router.enabled = true in config.toml to route turns.'
  return (
    <Card title="Latest routes">
      <Table rows={recent} columns={ROUTES} empty={empty} />
    </Card>
  )
}
