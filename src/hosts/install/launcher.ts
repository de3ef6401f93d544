import { dirname, join } from 'node:path'
import { type Locations, nodeLinkPath } from '../../core/locations.ts'
import { entryPath } from '../../system/installation.ts'
import { quote } from '../quote.ts'
import type { Plan } from './plan.ts'

/** Hosts' files name this and never the package, so they stay the same through upgrades. It also marks our entries. */
export const LAUNCHER_NAME = 'gaffer-launcher'

export function launcherPath(locations: Locations): string {
  return join(dirname(nodeLinkPath(locations)), LAUNCHER_NAME)
}

/** The variables that say where Gaffer's files are, as far as they are set. Hosts don't all pass them on. */
export function homeVariables(locations: Locations, env: NodeJS.ProcessEnv): [string, string][] {
  if (env.GAFFER_HOME) return [['GAFFER_HOME', locations.config]]
  return ['XDG_CONFIG_HOME', 'XDG_STATE_HOME'].flatMap((name) => (env[name] ? [[name, env[name]]] : []))
}

export function addLauncher(plan: Plan, locations: Locations, env: NodeJS.ProcessEnv): void {
  const defaults = homeVariables(locations, env).map(([name, value]) => {
    return `[ -n "$${name}" ] || export ${name}=${quote(value)}`
  })
  const lines = [
    '#!/bin/sh',
    '# Written by `gaffer install`, and run by the hooks of coding agents.',
    ...defaults,
    `node=${quote(nodeLinkPath(locations))}`,
    '[ -x "$node" ] || node=node',
    `exec "$node" ${quote(entryPath('gaffer'))} "$@"`,
  ]
  plan.write(launcherPath(locations), `${lines.join('\n')}\n`, 'the script that hooks run', 0o700)
  plan.link(nodeLinkPath(locations), process.execPath, `a link to ${process.execPath}`)
}

export function removeLauncher(plan: Plan, locations: Locations): void {
  if (plan.read(launcherPath(locations))) plan.remove(launcherPath(locations), 'the script that hooks ran')
  if (plan.readLink(nodeLinkPath(locations))) plan.remove(nodeLinkPath(locations), 'the link to Node')
}

/** Whether a hook or a server in a host's settings is one of ours. */
export function runsLauncher({ command }: Record<string, unknown>): boolean {
  return typeof command === 'string' && command.includes(`/${LAUNCHER_NAME}`)
}
