import { spawn } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeAtomically } from '../system/files.ts'

/**
 * Opens `url` in the user's browser. Any user can read a process's arguments, so the browser is given a private
 * file that leads there, which is removed as this process ends.
 */
export function openInBrowser(url: string, stateFolder: string, onFailure: () => void): void {
  const signpost = join(stateFolder, `dashboard-${process.pid}.html`)
  writeAtomically(signpost, `<!doctype html><title>Gaffer</title><meta http-equiv="refresh" content="0; url=${url}">\n`)
  process.on('exit', () => rmSync(signpost, { force: true }))

  const opener = process.platform === 'darwin' ? 'open' : 'xdg-open'
  spawn(opener, [signpost], { stdio: 'ignore', detached: true })
    .on('error', onFailure)
    .on('exit', (status) => status !== 0 && onFailure())
    .unref()
}
