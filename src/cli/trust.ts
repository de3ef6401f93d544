import { resolve } from 'node:path'
import { loadSettings } from '../config/load.ts'
import { Sources } from '../config/sources.ts'
import { type Digests, readContents, readPin, removePin, writePin } from '../config/trust.ts'
import { type Locations, projectFolder } from '../core/locations.ts'
import { plural } from '../core/text.ts'
import { realFolder } from '../system/files.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report, table } from './output.ts'
import { isProject, nearestProject } from './project.ts'

export interface TrustOptions extends ReportOptions {
  revoke?: boolean
}

const SHOWN_DIGITS = 12

export function trust(folder: string | undefined, options: TrustOptions): void {
  const locations = userLocations()
  const root = folder ? realFolder(folder) : nearestProject(resolve(), locations)
  if (options.revoke) revoke(root, locations, options)
  else pin(root, locations, options)
}

function pin(root: string, locations: Locations, options: TrustOptions): void {
  if (!isProject(root, locations)) throw new Error(`There is nothing to trust: ${root} has no .gaffer folder.`)
  const before = readPin(locations, root, new Sources()) ?? []
  const { digests } = readContents(root, new Sources())
  writePin(locations, root, digests)

  const { trusted, hookFiles, rules, ignored, problems } = loadSettings(locations, root)
  const allow_rules = rules.filter(
    ({ verdict, origin }) => verdict === 'allow' && origin.startsWith(projectFolder(root)),
  )
  const files = compare(before, digests)
  report(options, { root, trusted, files, hooks: hookFiles.project, allow_rules, ignored, problems }, () =>
    [
      `Trusted ${projectFolder(root)} as it is now:`,
      table(files.map(({ path, sha256, change }) => ['', path, sha256.slice(0, SHOWN_DIGITS), change])),
      `It brings ${plural(allow_rules.length, 'allow rule')}, and ${plural(hookFiles.project.length, 'hook')} to run as you.`,
      'Any change to the folder ends the trust, and so does `gaffer trust --revoke`.',
      ...ignored,
      ...problems,
    ].join('\n'),
  )
}

function revoke(root: string, locations: Locations, options: TrustOptions): void {
  const revoked = readPin(locations, root, new Sources()) !== undefined
  removePin(locations, root)
  report(options, { root, trusted: false, revoked }, () => `${root} ${revoked ? 'is no longer' : 'was not'} trusted.`)
}

function compare(before: Digests, now: Digests): { path: string; sha256: string; change: string }[] {
  const pinned = new Map(before)
  return now.map(([path, sha256]) => {
    const change = pinned.get(path) === sha256 ? 'unchanged' : pinned.has(path) ? 'changed' : 'new'
    return { path, sha256, change }
  })
}
