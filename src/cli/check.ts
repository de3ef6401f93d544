import { once } from 'node:events'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { loadSettings } from '../config/load.ts'
import type { Settings } from '../config/settings.ts'
import { realPathOf } from '../config/trust.ts'
import { MODES, toMode } from '../core/events.ts'
import { messageOf, oneLine } from '../core/text.ts'
import type { Decision } from '../core/verdict.ts'
import { judgeCall } from '../guard/judge.ts'
import type { JudgedPart } from '../guard/judgement.ts'
import { GAFFER, GUARD, lineOf, withheld } from '../runtime/answers.ts'
import { describeEffect } from '../shell/effects.ts'
import { nodeFacts } from '../system/facts.ts'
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

type Explained = Decision & { parts: JudgedPart[] }
type Checker = (request: Request) => Promise<Explained>

const PART_WIDTH = 100

export async function check(words: string[], options: CheckOptions): Promise<void> {
  if (options.jsonl ? words.length > 0 : words.length === 0) throw new Error('Give either a command or --jsonl.')
  if (!toMode(options.mode)) throw new Error(`--mode must be one of ${MODES.join(', ')}.`)
  const checker = createChecker()
  if (options.jsonl) return checkLines(checker, options.mode)
  report(options, await checker({ command: words.join(' '), cwd: '.', mode: options.mode }), describe)
}

function createChecker(): Checker {
  const own = userLocations()
  const locations = { ...own, home: realPathOf(own.home) }
  const installation = packageRoot()
  const settingsByRoot = new Map<string, Settings>()
  return async ({ command, cwd: given, mode }) => {
    const cwd = realPathOf(resolve(given))
    const root = nearestProject(cwd, locations)
    const settings = settingsByRoot.get(root) ?? loadSettings(locations, root)
    settingsByRoot.set(root, settings)

    const started = performance.now()
    const situation = { cwd, root, locations, installation, mode: toMode(mode), rules: settings.rules }
    const judgement = await judgeCall({ name: 'Bash', input: { command } }, situation, nodeFacts)
    const obstacle = judgement.verdict === 'allow' ? withheld(judgement, settings.problems) : undefined
    return {
      verdict: obstacle ? 'pass' : judgement.verdict,
      line: obstacle ? lineOf(GAFFER, obstacle) : lineOf(GUARD, judgement.reason),
      ms: Number((performance.now() - started).toFixed(3)),
      session_usd: 0,
      parts: judgement.parts,
    }
  }
}

async function checkLines(checker: Checker, mode: string): Promise<void> {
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
