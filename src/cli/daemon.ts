import { ensureDaemon, stopDaemon } from '../daemon/control.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report } from './output.ts'
import { unlessHung } from './unless-hung.ts'

export async function start(options: ReportOptions): Promise<void> {
  const locations = userLocations()
  const daemon = await unlessHung(locations, ensureDaemon(locations))
  report(options, daemon, ({ pid }) => `The daemon is running (pid ${pid}).`)
}

export async function stop(options: ReportOptions): Promise<void> {
  const pid = await stopDaemon(userLocations())
  report(options, { stopped: pid !== undefined, pid }, ({ stopped }) => {
    return stopped ? `Stopped the daemon (pid ${pid}).` : 'No daemon was running.'
  })
}

export async function run(): Promise<void> {
  const { becomeDaemon } = await import('../daemon/lifecycle.ts')
  const locations = userLocations()
  if (!(await becomeDaemon(locations))) throw new Error('A daemon is running already. `gaffer daemon stop` ends it.')
  console.error(`Listening on ${locations.socket}`)
}
