import { trace } from '../shell/analyse.ts'
import type { Effect } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { DEEP, markGlob } from '../shell/marks.ts'
import { absolute, baseName } from '../shell/paths.ts'
import type { Situation } from './judgement.ts'

export interface GuardedCall {
  name: string
  input: Record<string, unknown>
}

export const COMMAND_TOOLS: readonly string[] = ['Bash', 'Monitor']

const EDIT = { kind: 'write', how: 'edit' } as const

/** What each of the host's file tools does to the path that it names. */
export const FILE_TOOLS = {
  Read: { kind: 'read' },
  Grep: { kind: 'read', how: 'tree' },
  Glob: { kind: 'read', how: 'names' },
  Write: { kind: 'write' },
  Edit: EDIT,
  MultiEdit: EDIT,
  NotebookEdit: EDIT,
} as const

export function stepOfFileTool({ name, input }: GuardedCall, situation: Situation): Step {
  const { cwd, locations } = situation
  const does = Object.hasOwn(FILE_TOOLS, name) ? FILE_TOOLS[name as keyof typeof FILE_TOOLS] : undefined
  const given =
    input.file_path ?? input.notebook_path ?? input.path ?? (name === 'Grep' || name === 'Glob' ? '.' : undefined)
  const effects: Effect[] = []
  if (does && typeof given === 'string') {
    const path = absolute(given.replace(/^~(?=\/|$)/, locations.home), cwd)
    effects.push({ ...does, path })
    if (name === 'Grep' && typeof input.glob === 'string' && !input.glob.startsWith('!')) {
      effects.push({ kind: 'read', path: `${path}/${DEEP}/${markGlob(baseName(input.glob))}` })
    }
  }
  return { argv: [name], effects, frame: { line: trace('', { cwd, home: locations.home }), depth: 0 } }
}
