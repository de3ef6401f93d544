import { once } from 'node:events'
import { join, resolve } from 'node:path'
import type { Settings } from '../config/settings.ts'
import { isCurrent } from '../config/sources.ts'
import { MODES, toMode } from '../core/events.ts'
import { type Locations, projectFolder } from '../core/locations.ts'
import { messageOf, oneLine } from '../core/text.ts'
import type { Decision } from '../core/verdict.ts'
import { judgeCall } from '../guard/judge.ts'
import type { JudgedPart, Judgement } from '../guard/judgement.ts'
import { findSetup } from '../guard/setup.ts'
import { readSavedSnapshot } from '../hosts/snapshot-file.ts'
import { GAFFER, GUARD, lineOf, withheld } from '../runtime/answers.ts'
import { describeEffect } from '../shell/effects.ts'
import { nodeFacts } from '../system/facts.ts'
import { realFolder } from '../system/files.ts'
import { packageRoot, userLocations } from '../system/installation.ts'
import { type ReportOptions, report, table } from './output.ts'
import { nearestProject } from './project.ts'

interface CheckOptions extends ReportOptions {
  mode: string
  jsonl?: boolean
}

interface Request {
  command: string
  cwd: string
  mode: string
}

type GuardSettings = Pick<Settings, 'rules' | 'problems'>
type Explained = Decision & { parts: JudgedPart[] }
type Checker = (request: Request) => Promise<Explained>

const NS_PER_MS = 1e6
const PART_WIDTH = 100

export async function check(words: string[], options: CheckOptions): Promise<void> {
  if (options.jsonl ? words.length > 0 : words.length === 0) throw new Error('Give either a command or --jsonl.')
  if (!toMode(options.mode)) throw new Error(`--mode must be one of ${MODES.join(', ')}.`)
  const checker = await createChecker()
  if (options.jsonl) return checkLines(checker, options.mode)
  report(options, await checker({ command: words.join(' '), cwd: '.', mode: options.mode }), describe)
}

async function createChecker(): Promise<Checker> {
  const locations = userLocations()
  const setup = await findSetup(locations, packageRoot(), nodeFacts)
  const settingsByRoot = new Map<string, GuardSettings>()
  return async ({ command, cwd: given, mode }) => {
    const cwd = realFolder(resolve(given))
    const root = nearestProject(cwd, setup.locations)
    const settings = settingsByRoot.get(root) ?? (await settingsOf(locations, root))
    settingsByRoot.set(root, settings)

    // The first use of `performance` would load more than judging takes.
    const started = process.hrtime.bigint()
    const situation = { cwd, root, ...setup, mode: toMode(mode), rules: settings.rules }
    const judgement = await judgeCall({ name: 'Bash', input: { command } }, situation, nodeFacts)
    const obstacle = obstacleTo(judgement, mode, settings.problems)
    return {
      verdict: obstacle ? 'pass' : judgement.verdict,
      line: obstacle ? lineOf(GAFFER, obstacle) : lineOf(GUARD, judgement.reason),
      ms: Number(process.hrtime.bigint() - started) / NS_PER_MS,
      session_usd: 0,
      parts: judgement.parts,
    }
  }
}

/** Why a pass stands in the guard's place. An ask or a deny stands whatever is wrong. */
function obstacleTo(judgement: Judgement, mode: string, problems: readonly string[]): string | undefined {
  if (judgement.verdict === 'pass' && !toMode(mode)) return `Bad line. "mode" must be one of ${MODES.join(', ')}.`
  return judgement.verdict === 'allow' ? withheld(judgement, problems) : undefined
}

/** The code that validates settings takes as long to load as the guard, so it is loaded only for some that the daemon has not compiled. */
async function settingsOf(locations: Locations, root: string): Promise<GuardSettings> {
  const sources = [join(locations.config, 'config.toml'), join(locations.config, 'hooks'), projectFolder(root)]
  if (!sources.some((path) => nodeFacts.stat(path))) return { rules: [], problems: [] }
  const compiled = readSavedSnapshot(locations, root)
  if (compiled?.sources.every(isCurrent)) return compiled
  return (await import('../config/load.ts')).loadSettings(locations, root)
}

async function checkLines(checker: Checker, mode: string): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => process.exit())
  const { createInterface } = await import('node:readline')
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    // This also takes off a byte-order mark.
    const text = line.trim()
    if (text === '') continue
    let decision: Decision
    try {
      const { parts, ...rest } = await checker(parseRequest(text, mode))
      decision = rest
    } catch (error) {
      decision = { verdict: 'pass', line: lineOf(GAFFER, `Bad line. ${messageOf(error)}`), ms: 0, session_usd: 0 }
    }
    if (!process.stdout.write(`${JSON.stringify(decision)}\n`)) await once(process.stdout, 'drain')
  }
}

function parseRequest(text: string, usualMode: string): Request {
  const { command, cwd = '.', mode = usualMode } = JSON.parse(text) ?? {}
  for (const [name, value] of Object.entries({ command, cwd, mode })) {
    if (typeof value !== 'string') throw new Error(`"${name}" must be a string.`)
  }
  return { command, cwd, mode }
}

function describe({ verdict, line, parts }: Explained): string {
  const rows = parts.flatMap((part) => [
    [`  ${part.verdict}`, oneLine(part.argv.join(' '), PART_WIDTH) || '(the shell)'],
    ...part.effects.map((effect) => ['', `  ${describeEffect(effect)}`]),
    ...(part.reason && !line.endsWith(part.reason) ? [['', `  ${part.reason}`]] : []),
  ])
  return [`${verdict}: ${line}`, table(rows)].filter(Boolean).join('\n\n')
}
