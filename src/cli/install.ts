import { HOSTS, type Host } from '../core/events.ts'
import type { Choices } from '../hosts/install/installer.ts'
import { installerOf, Setup } from '../hosts/install/setup.ts'
import { packageRoot } from '../system/installation.ts'
import { type ChangeOptions, carryOut } from './changes.ts'

export async function install(host: Host | undefined, options: ChangeOptions & Choices): Promise<void> {
  const { json, dryRun, ...choices } = options
  if (packageRoot().includes('/_npx/')) {
    throw new Error(
      "This copy lies in npx's cache, which may be emptied at any time. Install the package with `npm install -g` first.",
    )
  }
  const setup = new Setup(process.env)
  const hosts = host ? [host] : await presentHosts(setup)
  if (hosts.length === 0) {
    throw new Error(`No coding agent was found. Install one first, or name it: gaffer install ${HOSTS.join('|')}`)
  }
  for (const each of hosts) await setup.add(each, choices)
  setup.steps.push('Run `gaffer doctor` to see that it all works.')
  carryOut(setup, hosts, options, `Gaffer is installed already (${hosts.join(', ')}). Nothing to change.`)
}

async function presentHosts(setup: Setup): Promise<Host[]> {
  const installers = await Promise.all(HOSTS.map(installerOf))
  return HOSTS.filter((_, at) => installers[at]?.isPresent(setup))
}
