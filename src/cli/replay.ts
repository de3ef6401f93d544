import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { CONFIG_FILE } from '../config/load.ts'
import { oneLine, plural } from '../core/text.ts'
import { formatBytes } from '../core/units.ts'
import { ownTranscripts } from '../replay/files.ts'
import { MAX_LINE_BYTES } from '../replay/lines.ts'
import { ProgressBar } from '../replay/progress.ts'
import { replay as replayTranscripts } from '../replay/replay.ts'
import type { ReplayReport } from '../replay/report.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report, table } from './output.ts'

export interface ReplayOptions extends ReportOptions {
  limit: number
}

const COMMAND_WIDTH = 36
const LINE_WIDTH = 100

export async function replay(paths: string[], options: ReplayOptions): Promise<void> {
  const absent = paths.find((path) => !existsSync(path))
  if (absent !== undefined) throw new Error(`There is no file or folder ${absent}.`)
  const locations = userLocations()
  const places = paths.length > 0 ? paths : [ownTranscripts(locations.home, process.env)]

  // On a large machine V8 lets garbage grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=50')
  const bar = new ProgressBar(process.stderr)
  const onProgress = bar.show.bind(bar)
  const found = await replayTranscripts(places.filter(existsSync), { locations, limit: options.limit, onProgress })
  bar.clear()

  report(options, found, () => {
    if (found.files + found.unreadable.length > 0) return describe(found, join(locations.config, CONFIG_FILE))
    return `There are no transcripts in ${places.join(', ')}. Name a .jsonl file or a folder: gaffer replay PATH`
  })
}

function describe(found: ReplayReport, configFile: string): string {
  const { files, bytes, commands, file_calls, stopped, left, rules } = found
  const stops = stopped.flatMap(({ count, verdict, tool, subject, reason }) => [
    [`  ${count}×`, verdict, oneLine(tool === 'Bash' ? subject : `${tool} ${subject}`, LINE_WIDTH)],
    ['', '', oneLine(reason, LINE_WIDTH)],
  ])
  const leftovers = left.map(({ count, command, kind, reason }) => {
    return [`  ${count}×`, oneLine(command, COMMAND_WIDTH) || '(unparsed)', kind, oneLine(reason, LINE_WIDTH / 2)]
  })
  const toml = rules.map(({ count, toml }) => `# Used ${plural(count, 'time')}\n${toml}`)
  return [
    `${plural(commands.total, 'command')} and ${plural(file_calls.total, 'file call')} in ` +
      `${plural(files, 'transcript')} (${formatBytes(bytes)}).`,
    commands.total + file_calls.stopped > 0 && totals(found),
    promptsLine(found),
    stops.length > 0 && `Would have stopped\n${table(stops)}`,
    leftovers.length > 0 && `Commonest left over\n${table(leftovers)}`,
    toml.length > 0 && `Rules to add to ${configFile}, if you trust these commands\n\n${toml.join('\n\n')}`,
    caveats(found).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function totals({ commands, file_calls, allowed }: ReplayReport): string {
  const row = (label: string, count: number, note: string): string[] => {
    const share = `${((100 * count) / (commands.total || 1)).toFixed(1)}%`
    return [`  ${label}`, String(count).padStart(String(commands.total).length), share.padStart('100.0%'.length), note]
  }
  return table([
    row('Allowed', commands.allowed, oneLine(allowed.map(({ command }) => command).join(', '), LINE_WIDTH / 2)),
    row('Stopped', commands.stopped, file_calls.stopped > 0 ? `and ${plural(file_calls.stopped, 'file call')}` : ''),
    row('Left over', commands.left, 'for Jev, your own rules or a prompt'),
    ...(commands.withheld > 0 ? [row('Withheld', commands.withheld, 'in a mode where Gaffer allows nothing')] : []),
  ])
}

function promptsLine({ prompts: { answered, saved, refused_but_allowed } }: ReplayReport): string | false {
  const overruled =
    refused_but_allowed > 0 ? ` It would also have allowed ${refused_but_allowed} that you refused.` : ''
  return (
    answered > 0 && `You answered ${plural(answered, 'prompt')}. Gaffer would have spared you ${saved}.${overruled}`
  )
}

function caveats(found: ReplayReport): string[] {
  const { damaged_lines, oversized_lines, missing_projects, unreadable, config_problems } = found
  return [
    "Judged by today's disk and today's rules, without Jev or hooks: files and git state may have differed then.",
    missing_projects > 0 &&
      `Found no folder for ${plural(missing_projects, 'project')}, so those are judged more strictly.`,
    damaged_lines > 0 && `Skipped ${plural(damaged_lines, 'damaged line')}.`,
    oversized_lines > 0 && `Skipped ${plural(oversized_lines, 'line')} of over ${formatBytes(MAX_LINE_BYTES)}.`,
    ...unreadable.map(({ path, why }) => `Could not read ${path}: ${why}`),
    ...config_problems.map((problem) => `Gaffer allows nothing until this is put right. ${problem}`),
  ].filter((line) => line !== false)
}
