import { existsSync, rmSync } from 'node:fs'
import { credentialsPath } from '../jev/credentials.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report } from './output.ts'

export function logout(options: ReportOptions): void {
  const path = credentialsPath(userLocations())
  const removed = existsSync(path)
  rmSync(path, { force: true })
  report(options, { logged_in: false, removed }, () => {
    return removed ? 'Logged out. Nothing more is sent to Jev.' : 'You were not logged in.'
  })
}
