import { rmSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { HOSTS, type Host } from '../../core/events.ts'
import type { Locations } from '../../core/locations.ts'
import { readText, writeAtomically } from '../../system/files.ts'
import { userLocations } from '../../system/installation.ts'
import { HOST_PARTS } from '../hosts.ts'
import type { Choices, Installer, Site } from './installer.ts'
import { addLauncher, removeLauncher } from './launcher.ts'
import { Plan, UnreadableFile } from './plan.ts'

const FORMAT = 1
const choices = z.object({ hooks: z.optional(z.boolean()), autoApprove: z.optional(z.boolean()) })
const receiptSchema = z.object({
  format: z.literal(FORMAT),
  made: z.array(z.string()),
  hosts: z.partialRecord(z.enum(HOSTS), choices),
})
type Receipt = z.infer<typeof receiptSchema>

/** One run of `install` or `uninstall`. Nothing is written until `apply`. */
export class Setup implements Site {
  readonly env: NodeJS.ProcessEnv
  readonly locations: Locations
  readonly plan: Plan
  /** What the user must do next. */
  readonly steps: string[] = []
  readonly #hosts: Receipt['hosts']

  constructor(env: NodeJS.ProcessEnv) {
    this.env = env
    this.locations = userLocations(env)
    const { made = [], hosts = {} } = readReceipt(this.#receiptPath) ?? {}
    this.plan = new Plan(made)
    this.#hosts = hosts
  }

  /** Whether an install has been through this host, whatever has become of its files since. */
  hasRecorded(host: Host): boolean {
    return host in this.#hosts
  }

  async add(host: Host, chosen: Choices = {}): Promise<void> {
    const choices = { ...this.#hosts[host], ...chosen }
    addLauncher(this.plan, this.locations, this.env)
    this.steps.push(...(await installerOf(host)).add(this, choices))
    this.#hosts[host] = choices
  }

  async remove(host: Host): Promise<void> {
    this.steps.push(...(await installerOf(host)).remove(this))
    delete this.#hosts[host]
  }

  /** A host's hooks must never be left without the launcher, so in doubt it stays. */
  async removeLauncherIfUnused(): Promise<void> {
    try {
      for (const host of HOSTS) if ((await installerOf(host)).isInstalled(this)) return
    } catch (error) {
      if (error instanceof UnreadableFile) return
      throw error
    }
    removeLauncher(this.plan, this.locations)
  }

  apply(): void {
    this.plan.assertWritable()
    try {
      this.plan.apply()
    } finally {
      const receipt: Receipt = { format: FORMAT, made: [...this.plan.made], hosts: this.#hosts }
      if (Object.keys(this.#hosts).length > 0) writeAtomically(this.#receiptPath, JSON.stringify(receipt))
      else rmSync(this.#receiptPath, { force: true })
    }
  }

  get #receiptPath(): string {
    return join(this.locations.state, 'installed.json')
  }
}

export async function installerOf(host: Host): Promise<Installer> {
  return (await HOST_PARTS[host].installer()).installer
}

/** Without it our entries are still found, and only the empty containers around them stay behind. */
function readReceipt(path: string): Receipt | undefined {
  try {
    return receiptSchema.parse(JSON.parse(readText(path) ?? ''))
  } catch {
    return undefined
  }
}
