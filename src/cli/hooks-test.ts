import { resolve } from 'node:path'
import { EVENT_NAMES } from '../core/hook-events.ts'
import type { Locations } from '../core/locations.ts'
import { callDaemon } from '../daemon/client.ts'
import { ensureDaemon } from '../daemon/control.ts'
import type { Rehearsal } from '../live/rehearsal.ts'
import type { Sketch } from '../live/samples.ts'
import { userLocations } from '../system/installation.ts'
import { parseJsonObject } from './json-argument.ts'
import { type ReportOptions, report, table } from './output.ts'
import { nearestProject } from './project.ts'
import { unlessHung } from './unless-hung.ts'

export interface TestOptions extends ReportOptions, Pick<Sketch, 'tool' | 'output' | 'failed'> {
  input?: string
}

const TEST_WITHIN_MS = 120_000

/** Ends with status 1 when a hook failed. A refusal is an answer, not a failure. */
export async function test(target: string, subject: string | undefined, options: TestOptions): Promise<void> {
  const locations = userLocations()
  const found = await sketchOf(target, locations)
  const { tool = found.tool, output, failed } = options
  const input = options.input === undefined ? undefined : parseJsonObject('--input', options.input)
  const body = { ...found, subject: subject ?? found.subject, tool, input, output, failed }
  await unlessHung(locations, ensureDaemon(locations))
  const rehearsal = await callDaemon<Rehearsal>(locations, 'hooks.test', body, { timeoutMs: TEST_WITHIN_MS })
  report(options, rehearsal, describe)
  if (rehearsal.errors.length > 0) process.exitCode = 1
}

async function sketchOf(target: string, locations: Locations): Promise<Sketch & { root: string }> {
  const event = EVENT_NAMES.find((name) => name === target)
  if (event) return { event, subject: '', cwd: resolve(), root: nearestProject(resolve(), locations), mode: 'default' }

  const [entry] = await (await import('./journal.ts')).readJournal({ id: target, limit: 1 })
  if (!entry) throw new Error(`${target} is neither an event, such as PreCommand, nor an id from \`gaffer log\`.`)
  const { subject, cwd, root, mode, tool } = entry
  return { event: entry.event, subject, cwd, root, mode: mode ?? 'default', tool: tool ?? undefined }
}

function describe({
  verdict,
  source,
  reason,
  opinions,
  context,
  input,
  errors,
  ran,
  told,
  printed,
}: Rehearsal): string {
  const rows = [
    ...ran.map(({ name, event, ms }) => ['ran', `${name} on ${event}, ${ms.toFixed(2)} ms`]),
    ...opinions.map((opinion) => [opinion.verdict, `${opinion.source}: ${opinion.reason}`]),
    ...errors.map((failure) => ['failed', `${failure.source}: ${failure.error}`]),
    ...context.map((text) => ['context', text]),
    ...(input ? [['rewrote', JSON.stringify(input)]] : []),
    ...told.map((text) => ['told', text]),
    ...(printed ? printed.trimEnd().split('\n') : []).map((line) => ['printed', line]),
  ]
  const outcome = source ? `${verdict}: ${source}: ${reason}` : `${verdict}: Nobody had an opinion.`
  return [outcome, ran.length === 0 && 'No hook or rule ran.', table(rows)].filter(Boolean).join('\n\n')
}
