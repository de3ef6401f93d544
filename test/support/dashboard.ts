import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { createInterface } from 'node:readline'
import { chromium } from 'playwright-core'
import { CLI } from './scratch.ts'

export const CHROMIUM = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find(existsSync)

export function launchChromium() {
  if (!CHROMIUM) throw new Error('There is no `chromium` on PATH.')
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic', '--disable-lcd-text'] })
}

/** Starts `gaffer dashboard`, and resolves with what it prints and its process. */
export async function startDashboard(scratch, args = ['--no-open'], options = {}) {
  const child = scratch.spawn(process.execPath, [CLI, 'dashboard', '--json', ...args], options)
  const [line] = await once(createInterface({ input: child.stdout }), 'line')
  return { ...JSON.parse(line), child }
}
