import { plural } from '../../core/text.ts'
import { pastCommands } from '../history/commands.ts'
import { findFixes } from '../history/fixes.ts'
import { failedRoutes, pastRoutes } from '../history/routes.ts'
import type { Lesson } from '../lessons.ts'
import type { Report } from '../worker.ts'
import { emptyReport, type Job, reportOf } from './job.ts'

const MAX_OF_EACH_KIND = 100

export interface ReflexionReport extends Report {
  patterns: Lesson[]
  /** Those that the run before did not have. */
  learned: Lesson[]
}

export function reflexion(job: Job<ReflexionReport>): ReflexionReport {
  const commands = pastCommands(job)
  const routes = pastRoutes(job)
  const patterns = [
    ...findFixes(commands).slice(0, MAX_OF_EACH_KIND),
    ...failedRoutes(routes).slice(0, MAX_OF_EACH_KIND),
  ]
  const known = new Set(job.previous?.patterns.map(({ summary }) => summary))
  const lessons = { patterns, learned: patterns.filter(({ summary }) => !known.has(summary)) }
  if (commands.length + routes.length === 0)
    return { ...emptyReport('Nothing has been recorded for this project.'), ...lessons }

  const summary = `${plural(patterns.length, 'note')} from ${plural(commands.length, 'command')} and ${plural(routes.length, 'route')}.`
  return { ...reportOf(summary, []), details: patterns.map(({ summary }) => summary), ...lessons }
}
