import type { Host } from '../core/events.ts'
import type { Setup } from '../hosts/install/setup.ts'
import { type ReportOptions, report } from './output.ts'

export interface ChangeOptions extends ReportOptions {
  dryRun?: boolean
}

const DONE = { create: 'Created', change: 'Changed', remove: 'Removed' }

/** Makes and reports the changes of `install` or `uninstall`. `idle` is what to say when there are none. */
export function carryOut(setup: Setup, hosts: Host[], options: ChangeOptions, idle: string): void {
  const { changes } = setup.plan
  const applied = !options.dryRun
  if (applied) setup.apply()
  const next = applied && changes.length > 0 ? setup.steps : []

  report(options, { hosts, applied, changes, next }, () => {
    if (changes.length === 0) return idle
    const files = changes.flatMap(({ path, action, what }) => [
      `${applied ? DONE[action] : `Would ${action}`} ${path}`,
      ...what.map((line) => `    ${line}`),
    ])
    return [...files, ...(next.length > 0 ? ['', 'Next:'] : []), ...next.map((step) => `  ${step}`)].join('\n')
  })
}
