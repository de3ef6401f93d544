import type { WhenRule } from '../config/sections/when.ts'
import type { Settings } from '../config/settings.ts'
import type { EventName } from '../hooks/events.ts'
import type { Registration } from '../hooks/registry.ts'
import { maskDeep } from '../secrets/mask.ts'
import type { Project } from './project.ts'
import type { FileState } from './project-hooks.ts'

export interface HandlerRow {
  name: string
  event: EventName
  priority: number
  calls: number
  errors: number
  mean_ms: number
  max_ms: number
  last_error?: string
}

/** What `gaffer hooks list` shows. */
export interface Listing {
  root: string
  /** Of the process that the hooks run in. */
  pid?: number
  files: (Pick<FileState, 'name' | 'path' | 'state' | 'failure'> & { last_error?: string; handlers: HandlerRow[] })[]
  rules: (WhenRule & HandlerRow)[]
  /** What the project has written that does not apply. */
  ignored: string[]
  problems: string[]
}

export function listingOf(project: Project | undefined, root: string, { ignored, problems }: Settings): Listing {
  const { hooks, rules } = project ?? {}
  const lasting = project?.lastingTroubles() ?? []
  const files = hooks?.files.map((file) => {
    const { name, path, state, failure, lastError } = file
    return { name, path, state, failure, last_error: lastError, handlers: hooks.handlersOf(file).map(rowOf) }
  })
  return maskDeep({
    root,
    pid: hooks?.pid,
    files: files ?? [],
    rules: rules?.list().map(({ rule, registration }) => ({ ...rule, ...rowOf(registration) })) ?? [],
    ignored,
    problems: [...problems, ...lasting.map(({ problem, fix }) => `${problem} ${fix}`)],
  })
}

function rowOf({ name, event, priority, statistics }: Registration): HandlerRow {
  const { calls, errors, totalMs, maxMs, lastError } = statistics
  return { name, event, priority, calls, errors, mean_ms: totalMs / (calls || 1), max_ms: maxMs, last_error: lastError }
}
