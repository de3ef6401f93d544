import { plural } from '../core/text.ts'
import { type Check, checkConfig, checkDaemon, checkPermissions } from '../doctor/checks.ts'
import { checkHosts } from '../doctor/hosts.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report, table } from './output.ts'
import { nearestProject } from './project.ts'

export async function doctor(options: ReportOptions): Promise<void> {
  const locations = userLocations()
  const root = nearestProject(process.cwd(), locations)
  // Files are looked at as the user left them, before a daemon starts.
  const files = [checkPermissions(locations), checkConfig(locations, root)]
  const daemon = await checkDaemon(locations, root)
  const checks = [...files, ...daemon.checks, ...(await checkHosts(process.env, root, daemon.answers))]
  const problems = checks.flatMap(({ name, problems }) => problems.map((problem) => ({ check: name, ...problem })))
  report(options, { ok: problems.length === 0, checks, problems }, () => {
    const verdict = problems.length === 0 ? 'All is well.' : `${plural(problems.length, 'problem')} found.`
    return `${table(checks.flatMap(rowsOf))}\n\n${verdict}`
  })
  process.exitCode = problems.length === 0 ? 0 : 1
}

function rowsOf({ name, summary, problems }: Check): string[][] {
  if (problems.length === 0) return [['ok', name, summary]]
  return problems.flatMap(({ problem, fix }) => [
    ['FAIL', name, problem],
    ['', '', `Fix: ${fix}`],
  ])
}
