import { openInBrowser } from '../dashboard/browser.ts'
import { startDashboard } from '../dashboard/server.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report } from './output.ts'

export interface DashboardOptions extends ReportOptions {
  open: boolean
  port?: number
}

export async function dashboard(options: DashboardOptions): Promise<void> {
  const locations = userLocations()
  const { url, port, close } = await startDashboard(locations, options.port ?? 0)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, close)
  report(options, { url, port, pid: process.pid }, () => `The dashboard is at ${url}\nPress Ctrl-C to close it.`)
  if (options.open)
    openInBrowser(url, locations.state, () => console.error('No browser opened. Use the address above.'))
}
