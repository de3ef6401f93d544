import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { EVENT_NAMES, type EventName } from '../core/hook-events.ts'
import { projectFolder } from '../core/locations.ts'
import { realFolder, writeAtomically } from '../system/files.ts'
import { packageRoot, userLocations } from '../system/installation.ts'
import { type ReportOptions, report } from './output.ts'
import { nearestProject } from './project.ts'

export interface NewOptions extends ReportOptions {
  event: string
  project?: boolean
}

const READABLE = 0o644

/** A handler that does no harm as it is, and a subject that makes it speak. */
const STARTERS: Partial<Record<EventName, { takes: string; body: string; subject: string }>> = {
  PreCommand: {
    takes: '{ command }',
    body: "if (command.text.includes('forbidden-example')) return { verdict: 'deny', reason: 'Say what to do instead.' }",
    subject: " 'echo forbidden-example'",
  },
  PreEdit: {
    takes: '{ file }',
    body: "if (file.path.endsWith('.forbidden')) return { verdict: 'deny', reason: 'Say what to do instead.' }",
    subject: ' example.forbidden',
  },
}
const PLAIN = { takes: 'context', body: 'console.log(context)', subject: '' }

export function create(given: string, options: NewOptions): void {
  const name = given.replace(/\.ts$/, '')
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(name)) {
    throw new Error("A hook's name is up to 64 letters, digits, dashes and underscores, such as no-force-push.")
  }
  const event = EVENT_NAMES.find((known) => known === options.event)
  if (!event) throw new Error(`There is no event named ${options.event}. There are ${EVENT_NAMES.join(', ')}.`)

  const locations = userLocations()
  const home = options.project ? projectFolder(nearestProject(resolve(), locations)) : locations.config
  const path = join(home, 'hooks', `${name}.ts`)
  if (existsSync(path)) throw new Error(`${path} exists already.`)
  const { takes, body, subject } = STARTERS[event] ?? PLAIN
  const isShared = realFolder(home) !== realFolder(locations.config)
  // A project's folder is committed, so it gets no path of this machine.
  if (!isShared) pointEditorsAtTypes(join(home, 'hooks', 'tsconfig.json'))
  writeAtomically(path, sourceOf(event, takes, body), READABLE)

  const loading = isShared ? 'It loads after `gaffer trust`.' : 'It is live, and reloads when you save it.'
  report(options, { path, event }, () => `Wrote ${path}\n${loading} Try it: gaffer hooks test ${event}${subject}`)
}

function sourceOf(event: EventName, takes: string, body: string): string {
  return `import type { Gaffer } from 'gaffer-hooks'

export default (gaffer: Gaffer) => {
  gaffer.on('${event}', (${takes}) => {
    ${body}
  })
}
`
}

function pointEditorsAtTypes(path: string): void {
  if (existsSync(path)) return
  const compilerOptions = {
    target: 'es2023',
    module: 'preserve',
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    paths: { 'gaffer-hooks': [join(packageRoot(), 'dist/types/library/library.entry.d.ts')] },
  }
  writeAtomically(path, `${JSON.stringify({ compilerOptions }, null, 2)}\n`, READABLE)
}
