import { resolve } from 'node:path'
import { oneLine, plural } from '../core/text.ts'
import { callDaemon } from '../daemon/client.ts'
import { ensureDaemon } from '../daemon/control.ts'
import type { HandlerRow, Listing } from '../live/listing.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report, table } from './output.ts'
import { nearestProject } from './project.ts'
import { unlessHung } from './unless-hung.ts'

const LOAD_WITHIN_MS = 30_000
const ERROR_WIDTH = 120

export async function list(options: ReportOptions): Promise<void> {
  const locations = userLocations()
  await unlessHung(locations, ensureDaemon(locations))
  const place = { root: nearestProject(resolve(), locations), cwd: resolve() }
  report(options, await callDaemon<Listing>(locations, 'hooks.list', place, { timeoutMs: LOAD_WITHIN_MS }), describe)
}

function describe({ root, files, rules, ignored, problems }: Listing): string {
  const rows = [
    ...files.flatMap(({ name, state, handlers, last_error }) => {
      if (handlers.length === 0) return [[name, '', state === 'ready' ? 'has no handlers' : state]]
      const unclaimed = handlers.some((handler) => handler.last_error) ? undefined : last_error
      return handlers.map((handler) => rowOf({ ...handler, last_error: handler.last_error ?? unclaimed }, state))
    }),
    ...rules.map((rule) => rowOf(rule, rule.then)),
  ]
  const heading = ['Hook', 'Event', 'State', 'Calls', 'Mean', 'Slowest', 'Errors']
  const none = `No hook or rule is at work in ${root}. \`gaffer hooks new NAME\` writes one.`
  return [rows.length > 0 ? table([heading, ...rows]) : none, ...problems, ...ignored].join('\n\n')
}

function rowOf({ name, event, calls, mean_ms, max_ms, errors, last_error }: HandlerRow, state: string): string[] {
  const timings = [mean_ms, max_ms].map((ms) => (calls > 0 ? `${ms.toFixed(2)} ms` : ''))
  const failures = last_error ? `${plural(errors || 1, 'error')}: ${oneLine(last_error, ERROR_WIDTH)}` : ''
  return [name, event, state, String(calls), ...timings, failures]
}
