import { oneLine, plural } from '../../core/text.ts'
import { maskSecrets } from '../../secrets/mask.ts'
import { type Check, latestChecks } from '../history/checks.ts'
import { pastCommands } from '../history/commands.ts'
import { languageOf } from '../map/languages.ts'
import { listFiles } from '../project/files.ts'
import { git, uncommittedLines } from '../project/git.ts'
import { lineFinder, scanFiles } from '../project/scan.ts'
import type { Finding, Report } from '../worker.ts'
import { emptyReport, type Job, reportOf, sum } from './job.ts'

const NOTES_FILE = /\.(?:mdx?|txt)$/i
const CHECKBOX = /^[ \t]{0,40}(?:[-*+]|\d{1,4}[.)]) \[([ xX])\] /gm
const TODO = /(?:\/\/|\/?\*|#|--|^)[ \t]{0,8}((?:TODO|FIXME|HACK|XXX)\b(?!\.\w).*)/gm
const TODO_WIDTH = 120
const LISTED_PER_FILE = 20

const LABELS = {
  commits: 'Commits',
  changed_files: 'Files with uncommitted changes',
  added_lines: 'Lines added',
  removed_lines: 'Lines removed',
  untracked_files: 'Untracked files',
  items_done: 'Checklist items done',
  items_open: 'Checklist items open',
  todos: 'TODOs',
}

/** Git's figures are absent outside git. */
type Figures = Partial<Record<keyof typeof LABELS, number>>

export interface ProgressReport extends Report {
  figures: Figures
  /** Each figure less that of the run before. Absent on the first run. */
  change?: Figures
  checks: (Check & { was?: Check['result'] })[]
}

interface Marks {
  done: number
  open: number
  todos: number
  listed: [line: number, text: string][]
}

export async function progress(job: Job<ProgressReport>): Promise<ProgressReport> {
  const { paths, tracked, gaps } = await listFiles(job)
  const sources = paths.filter((path) => languageOf(path) || NOTES_FILE.test(path))
  const scan = scanFiles(job, 'progress', sources, marksIn)
  const checks = latestChecks(pastCommands(job)).map((check) => {
    return { ...check, was: job.previous?.checks.find(({ kind }) => kind === check.kind)?.result }
  })
  if (paths.length === 0) return { ...emptyReport('Found no file to look at.', gaps), figures: {}, checks }

  const total = (key: 'done' | 'open' | 'todos'): number => sum([...scan.results.values()].map((marks) => marks[key]))
  const figures: Figures = {
    ...(tracked && {
      ...(await gitFigures(job.root)),
      untracked_files: paths.filter((path) => !tracked.has(path)).length,
    }),
    items_done: total('done'),
    items_open: total('open'),
    todos: total('todos'),
  }
  const change = job.previous && changeOf(figures, job.previous.figures)
  const todos: Finding[] = [...scan.results].flatMap(([file, { listed }]) =>
    listed.map(([line, message]) => ({ kind: 'todo', file, line, message })),
  )
  const report = reportOf(summaryOf(figures, checks), todos, [...gaps, ...scan.gaps])
  return { ...report, details: [...report.details, ...detailsOf(figures, change, checks)], figures, change, checks }
}

function marksIn(text: string, path: string): Marks {
  const boxes = NOTES_FILE.test(path) ? [...text.matchAll(CHECKBOX)] : []
  const open = boxes.filter(([, mark]) => mark === ' ').length
  const todos = /TODO|FIXME|HACK|XXX/.test(text) ? [...text.matchAll(TODO)] : []
  const lineOf = lineFinder(text)
  const listed = todos
    .slice(0, LISTED_PER_FILE)
    .map(({ index, 1: note = '' }): [number, string] => [lineOf(index), oneLine(maskSecrets(note), TODO_WIDTH)])
  return { done: boxes.length - open, open, todos: todos.length, listed }
}

async function gitFigures(root: string): Promise<Figures> {
  const [commits, diff] = await Promise.all([git(root, ['rev-list', '--count', 'HEAD']), uncommittedLines(root)])
  if (commits === undefined || diff === undefined) return { commits: Number(commits ?? 0) }
  // A binary file has dashes for its counts.
  const rows = [...diff.matchAll(/^(\S+)\t(\S+)\t/gm)]
  const column = (at: number): number => sum(rows.map((row) => Number(row[at]) || 0))
  return { commits: Number(commits), changed_files: rows.length, added_lines: column(1), removed_lines: column(2) }
}

function changeOf(now: Figures, before: Figures): Figures {
  const keys = Object.keys(now) as (keyof Figures)[]
  return Object.fromEntries(
    keys.filter((key) => key in before).map((key) => [key, (now[key] ?? 0) - (before[key] ?? 0)]),
  )
}

function summaryOf(figures: Figures, checks: Check[]): string {
  const { commits, added_lines, removed_lines, items_done = 0, items_open = 0, todos = 0 } = figures
  const parts = [
    commits === undefined ? 'Not in git' : plural(commits, 'commit'),
    added_lines !== undefined && `+${added_lines} −${removed_lines} uncommitted`,
    items_done + items_open > 0 && `${items_done} of ${items_done + items_open} items done`,
    plural(todos, 'TODO'),
    checks.map(({ kind, result }) => `${kind} ${result}`).join(', ') || 'no check seen',
  ]
  return `${parts.filter(Boolean).join('; ')}.`
}

function detailsOf(figures: Figures, change: Figures | undefined, checks: ProgressReport['checks']): string[] {
  const since = (by?: number): string => (by ? ` (${by > 0 ? '+' : ''}${by} since the last run)` : '')
  return [
    ...(Object.keys(figures) as (keyof Figures)[]).map(
      (key) => `${LABELS[key]}: ${figures[key]}${since(change?.[key])}`,
    ),
    ...checks.map(({ command, result, was }) => `${command}: ${result}${was && was !== result ? ` (was ${was})` : ''}`),
  ]
}
