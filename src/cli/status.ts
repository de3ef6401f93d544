import { dollars, plural } from '../core/text.ts'
import { bareTransport } from '../daemon/bare-transport.ts'
import { askDaemon } from '../daemon/client.ts'
import type { DaemonStatus } from '../daemon/status.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report, table } from './output.ts'
import { unlessHung } from './unless-hung.ts'

export async function status(options: ReportOptions): Promise<void> {
  const locations = userLocations()
  const asking = askDaemon<DaemonStatus>(locations, 'status', {}, { transport: bareTransport })
  const state = await unlessHung(locations, asking)
  if (!state) {
    const features = await (await import('../daemon/saved-status.ts')).savedStatus(locations)
    const rows = [['daemon', 'not running; it starts with the next conversation'], ...rowsOf(features)]
    return report(options, { daemon: { running: false, pid: null }, windows: [], ...features }, () => table(rows))
  }
  const { daemon, windows, features } = state
  report(options, { daemon: { running: true, ...daemon }, windows, ...features }, () => describe(state))
}

function describe({ daemon, windows, features }: DaemonStatus): string {
  const rows = [
    [
      'daemon',
      `${daemon.version}, pid ${daemon.pid}, up ${Math.round(daemon.uptime_s / 60)} min, ${daemon.memory_mb} MB`,
    ],
    ['windows', plural(windows.length, 'conversation')],
    ...windows.map(({ host, root, session_usd }) => {
      return ['', `${host} in ${root}${session_usd > 0 ? `, ${dollars(session_usd)} on Jev` : ''}`]
    }),
    ...rowsOf(features),
  ]
  if (daemon.journal_problem) rows.push(['problem', `The journal can't be written: ${daemon.journal_problem}`])
  return table(rows)
}

function rowsOf(features: DaemonStatus['features']): string[][] {
  const problems = Object.values(features).flatMap((feature) => feature.problems ?? [])
  return [
    ...Object.entries(features).map(([name, { summary }]) => [name, summary]),
    ...problems.map(({ problem, fix }) => ['problem', `${problem} ${fix}`]),
  ]
}
