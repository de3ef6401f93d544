import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { join } from 'node:path'
import { packageRoot, userLocations } from '../system/installation.ts'

export async function claude(args: string[]): Promise<void> {
  // The client may change folder, and a relative GAFFER_HOME would then name another place.
  const env = { ...process.env, GAFFER_HOME: process.env.GAFFER_HOME && userLocations().config }
  // Joined by `=`, so that the option can't swallow a prompt that follows it.
  const client = spawn('claude', [`--plugin-dir=${join(packageRoot(), 'plugin')}`, ...args], { stdio: 'inherit', env })
  // The terminal sends Ctrl+C to the client itself.
  process.on('SIGINT', () => {})
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => client.kill(signal))

  const [status, signal] = await once(client, 'exit').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new Error('There is no `claude` on PATH. Install Claude Code first.') : error
  })
  process.exitCode = status ?? 128 + constants.signals[signal as NodeJS.Signals]
}
