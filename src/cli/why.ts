import { oneLine } from '../core/text.ts'
import { type ExplainedEntry, readJournal } from './journal.ts'
import { type ReportOptions, report, table } from './output.ts'
import { timeOf } from './time.ts'

const PART_WIDTH = 60

export async function why(id: string | undefined, options: ReportOptions): Promise<void> {
  const [entry] = await readJournal({ id, limit: 1 })
  if (!entry)
    throw new Error(id ? `There is no decision ${id}. \`gaffer log\` lists them.` : 'Nothing has been decided yet.')
  report(options, entry, describe)
}

function describe(entry: ExplainedEntry): string {
  const { id, at, subject, verdict, line, host, cwd, mode, place, ms, held_ms, outcome, parts, opinions } = entry
  const waited = held_ms > 0 ? `, then waited ${(held_ms / 1000).toFixed(1)} s for room` : ''
  const facts = [
    ['Decision', `${id}, at ${timeOf(at)}`],
    ['Where', `${host}, ${mode ?? 'unknown'} mode, ${cwd}`],
    ['Took', `${ms.toFixed(1)} ms in the ${place}${waited}`],
    ['Outcome', outcome ?? 'not known'],
  ]
  const partRows = parts.flatMap((part) => [
    [`  ${part.verdict}`, `${oneLine(part.text, PART_WIDTH)}: ${part.reason}`],
    ...part.effects.map((effect) => ['', `  ${effect}`]),
  ])
  const opinionRows = opinions.map((opinion) => [`  ${opinion.verdict}`, `${opinion.source}: ${opinion.reason}`])
  return [
    subject,
    `${verdict}: ${line}`,
    table(facts),
    partRows.length > 0 && `Parts\n${table(partRows)}`,
    opinionRows.length > 1 && `Opinions\n${table(opinionRows)}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}
