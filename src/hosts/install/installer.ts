import type { Host } from '../../core/events.ts'
import type { Locations } from '../../core/locations.ts'
import { quote } from '../quote.ts'
import { launcherPath } from './launcher.ts'
import type { Plan } from './plan.ts'

/** What the user chose for a host. A later install keeps it unless told otherwise. */
export interface Choices {
  /** Claude Code: settings hooks in place of the mod. */
  hooks?: boolean
  /** Codex and Antigravity: answer prompts even where the host's own limits can't be kept or seen. */
  autoApprove?: boolean
}

export interface Site {
  plan: Plan
  locations: Locations
  env: NodeJS.ProcessEnv
}

export interface Problem {
  problem: string
  fix: string
}

/** How Gaffer is wired into one host. `add` and `remove` only plan, and give what the user must do next. */
export interface Installer {
  title: string
  isPresent(site: Site): boolean
  isInstalled(site: Site): boolean
  add(site: Site, choices: Choices): string[]
  remove(site: Site): string[]
  /** Sends a real event down each installed path. `folder` is the project. */
  examine(site: Site, folder: string): Promise<Problem[]>
}

export function hookCommand(locations: Locations, host: Host, event: string): string {
  return `${quote(launcherPath(locations))} hook --host ${host} --event ${event}`
}
