import { plural } from '../../core/text.ts'
import { CHARS_PER_TOKEN, fitToBudget } from '../map/budget.ts'
import { languageOf } from '../map/languages.ts'
import { depthOf, findPackages, type Package } from '../map/packages.ts'
import { listFiles } from '../project/files.ts'
import { git } from '../project/git.ts'
import { lineFinder, scanFiles } from '../project/scan.ts'
import type { Report } from '../worker.ts'
import { emptyReport, groupBy, type Job, reportOf, sum } from './job.ts'

const RECENT_COMMITS = 500
const MOST_CHANGED = 15
const USUAL_ENTRY =
  /^(?:src\/)?(?:main|index|app|server|cli|manage)\.(?:[cm]?[jt]sx?|py|go|rs|c|cpp)$|(?:^|\/)(?:main\.go|__main__\.py)$/
const LOCK_FILE = /(?:\.lock|-lock\.(?:json|yaml)|go\.sum)$/

/** `details` is the map as text, within the budget. The lists hold what that text holds. */
export interface MapReport extends Report {
  files: number
  /** In the files whose language is known. */
  lines: number
  /** An estimate, for `details`. */
  tokens: number
  languages: { name: string; files: number; lines: number }[]
  packages: Pick<Package, 'name' | 'folder' | 'manifest'>[]
  entry_points: string[]
  commands: { command: string; folder: string }[]
  most_changed: { file: string; commits: number }[]
}

export async function map(job: Job): Promise<MapReport> {
  const { paths, tracked, gaps } = await listFiles(job)
  const scan = scanFiles(job, 'map', paths.filter(languageOf), (text) => (text ? lineFinder(text)(text.length - 1) : 0))
  const languages = [...groupBy(scan.results, ([path]) => languageOf(path) ?? '')]
    .map(([name, files]) => ({ name, files: files.length, lines: sum(files.map(([, lines]) => lines)) }))
    .sort((a, b) => b.lines - a.lines)
  const packages = findPackages(job.root, paths)
  const usual = paths.filter((path) => USUAL_ENTRY.test(path)).sort((a, b) => depthOf(a) - depthOf(b))
  const entries = [...new Set([...packages.flatMap(({ entries }) => entries), ...usual])]
  const commands = packages.flatMap(({ commands, folder }) => commands.map((command) => ({ command, folder })))
  const changed = tracked ? await mostChanged(job.root, new Set(paths)) : []

  const where = (folder: string): string => (folder === '.' ? '' : ` in ${folder}`)
  const { lines: details, kept } = fitToBudget(
    {
      Languages: languages.map(
        ({ name, files, lines }) => `${name} (${plural(files, 'file')}, ${plural(lines, 'line')})`,
      ),
      Packages: packages.map(({ name, folder, manifest }) => `${name} (${manifest}${where(folder)})`),
      'Entry points': entries,
      Commands: commands.map(({ command, folder }) => `${command}${where(folder)}`),
      'Most changed': changed.map(({ file, commits }) => `${file} (${commits})`),
    },
    job.settings.config.workers.map.tokens,
  )
  const lines = sum(scan.results.values())
  const mostly = languages[0] ? `, ${plural(lines, 'line')}, mostly ${languages[0].name}` : ''
  const summary = `${plural(paths.length, 'file')}${mostly}; ${plural(packages.length, 'package')}.`
  return {
    ...(paths.length > 0 ? reportOf(summary, [], [...gaps, ...scan.gaps]) : emptyReport('Found no file to map.', gaps)),
    details,
    files: paths.length,
    lines,
    tokens: Math.ceil(details.join('\n').length / CHARS_PER_TOKEN),
    languages: languages.slice(0, kept.Languages),
    packages: packages.slice(0, kept.Packages).map(({ name, folder, manifest }) => ({ name, folder, manifest })),
    entry_points: entries.slice(0, kept['Entry points']),
    commands: commands.slice(0, kept.Commands),
    most_changed: changed.slice(0, kept['Most changed']),
  }
}

async function mostChanged(root: string, present: Set<string>): Promise<MapReport['most_changed']> {
  const options = ['-z', '--format=', '--name-only', '--no-renames', '--relative', `--max-count=${RECENT_COMMITS}`]
  const names = (await git(root, ['log', '--no-show-signature', ...options, '--', '.']))?.split('\0') ?? []
  const changes = names.filter((file) => present.has(file) && !LOCK_FILE.test(file))
  return [...groupBy(changes, (file) => file)]
    .map(([file, commits]) => ({ file, commits: commits.length }))
    .sort((a, b) => b.commits - a.commits)
    .slice(0, MOST_CHANGED)
}
