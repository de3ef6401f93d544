import { HOSTS, type Host } from '../core/events.ts'
import { Setup } from '../hosts/install/setup.ts'
import { type ChangeOptions, carryOut } from './changes.ts'

export async function uninstall(host: Host | undefined, options: ChangeOptions): Promise<void> {
  const setup = new Setup(process.env)
  const hosts = host ? [host] : [...HOSTS]
  for (const each of hosts) await setup.remove(each)
  await setup.removeLauncherIfUnused()
  const { config, state } = setup.locations
  if (!host)
    setup.steps.push(`Close your agents' windows. Your config stays in ${config}, and the journal in ${state}.`)
  carryOut(setup, hosts, options, 'Gaffer is not installed. Nothing to change.')
}
