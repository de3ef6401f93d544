import type { FunctionComponent, VNode } from 'preact'
import type { DaemonStatus } from '../../daemon/status.ts'
import type { Now } from '../api.ts'
import { DecisionsView } from './decisions/view.tsx'
import { CrewView } from './features/crew.tsx'
import { type FeatureProps, reportOf } from './features/feature.ts'
import { JevView } from './features/jev.tsx'
import { RoomView } from './features/room.tsx'
import { WorkersView } from './features/workers.tsx'
import { counted } from './format.ts'
import { type Live, useLive, useWindow } from './live.ts'
import { Blank, Heading, Notice, type Tone } from './parts.tsx'

interface FeatureTab {
  /** The feature's name in the daemon's status. */
  name: string
  title: string
  View: FunctionComponent<FeatureProps>
}

const FEATURE_TABS: FeatureTab[] = [
  { name: 'room', title: 'Waiting room', View: RoomView },
  { name: 'jev', title: 'Jev', View: JevView },
  { name: 'workers', title: 'Workers', View: WorkersView },
  { name: 'crew', title: 'Crew', View: CrewView },
]
const TABS = [{ name: 'decisions', title: 'Decisions' }, ...FEATURE_TABS]

const readHash = (): string => location.hash

export function App(): VNode {
  const now = useLive<Now>('now')
  const hash = useWindow('hashchange', readHash)
  const feature = FEATURE_TABS.find((tab) => `#${tab.name}` === hash)
  const { tone, text } = pulseOf(now)
  return (
    <>
      <header class="masthead">
        <div>
          <span class="brand">
            <img src="icon.svg" alt="" /> Gaffer
          </span>
          <nav>
            {TABS.map((tab) => (
              <a key={tab.name} href={`#${tab.name}`} aria-current={tab === (feature ?? TABS[0]) ? 'page' : undefined}>
                {tab.title}
              </a>
            ))}
          </nav>
          <span class={`pulse ${tone}`} role="status">
            {text}
          </span>
        </div>
      </header>
      <main>
        {problemsOf(now).map((problem) => (
          <Notice key={problem} text={problem} />
        ))}
        {feature ? now.data && <Feature tab={feature} status={now.data.status} /> : <DecisionsView />}
      </main>
    </>
  )
}

function Feature({ tab: { name, title, View }, status }: { tab: FeatureTab; status?: DaemonStatus }): VNode {
  const report = reportOf(status, name)
  return (
    <>
      <Heading title={title} />
      {status && report && <View report={report} status={status} />}
      {!status && (
        <Blank title="The daemon is not running">
          It starts with the next conversation, or with <code>gaffer daemon start</code>. Past decisions can be read
          without it.
        </Blank>
      )}
    </>
  )
}

function pulseOf({ data, closed }: Live<Now>): { tone: Tone; text: string } {
  if (closed) return { tone: 'bad', text: 'Disconnected' }
  if (data?.status) return { tone: 'good', text: `Live · ${counted(data.status.windows.length, 'window')}` }
  if (data?.problem) return { tone: 'warn', text: 'Daemon not answering' }
  return { tone: 'plain', text: data ? 'Daemon not running' : 'Connecting' }
}

function problemsOf({ data, closed }: Live<Now>): string[] {
  if (closed) return ['The dashboard has been closed, and this is its last view. Run `gaffer dashboard` for a new one.']
  const journal = data?.status?.daemon.journal_problem
  const features = Object.values(data?.status?.features ?? {}).flatMap(({ problems }) => problems ?? [])
  return [
    data?.problem,
    journal && `Decisions are not being recorded: ${journal}`,
    ...features.map(({ problem, fix }) => `${problem} ${fix}`),
  ].filter((problem) => typeof problem === 'string')
}
