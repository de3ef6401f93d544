import { HOSTS, type Host } from '../core/events.ts'
import { nodeLinkPath } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import type { Problem } from '../hosts/install/installer.ts'
import { installerOf, Setup } from '../hosts/install/setup.ts'
import type { Check } from './checks.ts'

/**
 * One check for each host that is here. To leave a host out is the user's choice, but to leave out all is a problem.
 * Without a daemon no path is tried, since each would be blamed for it.
 */
export async function checkHosts(env: NodeJS.ProcessEnv, root: string, hasDaemon: boolean): Promise<Check[]> {
  const checks: Check[] = []
  let isWired = false
  for (const host of HOSTS) {
    const setup = new Setup(env)
    const installer = await installerOf(host)
    try {
      if (installer.isInstalled(setup)) {
        isWired = true
        const problems = [...(await driftOf(host, env)), ...(hasDaemon ? await installer.examine(setup, root) : [])]
        const summary = `Installed in ${installer.title}${hasDaemon ? '' : ", but it can't be tried without the daemon"}.`
        checks.push({ name: host, summary, problems })
      } else if (setup.hasRecorded(host)) {
        const problem = `Gaffer's entries have gone from ${installer.title}'s files.`
        const fix = `Run \`gaffer install ${host}\`, or \`gaffer uninstall ${host}\` if that was meant.`
        checks.push({ name: host, summary: problem, problems: [{ problem, fix }] })
      } else if (installer.isPresent(setup)) {
        checks.push({ name: host, summary: `Not installed. \`gaffer install ${host}\` adds it.`, problems: [] })
      }
    } catch (error) {
      const problems = [{ problem: messageOf(error), fix: `Then run \`gaffer install ${host}\`.` }]
      checks.push({ name: host, summary: `${installer.title}'s files can't be read.`, problems })
    }
  }
  if (isWired || checks.some(({ problems }) => problems.length > 0)) return checks
  const problem = 'Gaffer is installed in no coding agent.'
  return [...checks, { name: 'install', summary: problem, problems: [{ problem, fix: 'Run `gaffer install`.' }] }]
}

/** What an install would change is what has been lost, edited or left behind by a move. Any Node will do. */
async function driftOf(host: Host, env: NodeJS.ProcessEnv): Promise<Problem[]> {
  const setup = new Setup(env)
  await setup.add(host)
  return setup.plan.changes
    .filter(({ path }) => path !== nodeLinkPath(setup.locations))
    .map(({ path, action }) => ({
      problem: `${path} ${action === 'create' ? 'is missing' : 'is not as this copy of Gaffer would write it'}.`,
      fix: `Run \`gaffer install ${host}\`.`,
    }))
}
