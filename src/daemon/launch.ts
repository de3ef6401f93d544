import { type ChildProcess, spawn } from 'node:child_process'
import { closeSync, mkdirSync, openSync } from 'node:fs'
import { join } from 'node:path'
import type { Locations } from '../core/locations.ts'
import { entryPath } from '../system/installation.ts'
import { makePrivate } from './socket-folder.ts'

/** No key, endpoint, proxy or Node option of the host's reaches the daemon. */
const KEPT_VARIABLES = ['PATH', 'USER', 'LANG', 'TZ', 'TMPDIR', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME']

export function logPath({ state }: Locations): string {
  return join(state, 'daemon.log')
}

export function pidPath({ socketFolder }: Locations): string {
  return join(socketFolder, 'daemon.pid')
}

/** Starts a daemon that outlives this process. If one runs already, the new one leaves at once. */
export function launchDaemon(locations: Locations): ChildProcess {
  makePrivate(locations.socketFolder)
  mkdirSync(locations.state, { recursive: true, mode: 0o700 })
  const env = {
    ...Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]])),
    HOME: locations.home,
    GAFFER_HOME: process.env.GAFFER_HOME && locations.config,
  }
  const log = openSync(logPath(locations), 'a', 0o600)
  const child = spawn(process.execPath, [entryPath('daemon')], {
    cwd: '/',
    env,
    detached: true,
    stdio: ['ignore', log, log],
  })
  closeSync(log)
  child.unref()
  return child
}
