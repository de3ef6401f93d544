import { oneLine } from '../../core/text.ts'
import { describeEffect } from '../../shell/effects.ts'
import type { PastCommand } from './commands.ts'

const KINDS = ['test', 'lint', 'build'] as const
const COMMAND_WIDTH = 120

export interface Check {
  kind: (typeof KINDS)[number]
  command: string
  at: number
  /** `unclear` when the status was another command's, as after a pipe. */
  result: 'passed' | 'failed' | 'unclear'
}

/** The latest run of each kind of check. */
export function latestChecks(commands: PastCommand[]): Check[] {
  return KINDS.flatMap((kind) => {
    const effect = describeEffect({ kind: 'task', task: kind })
    const isCheck = ({ effects }: PastCommand['parts'][number]): boolean => effects.includes(effect)
    const latest = commands.findLast(({ outcome, parts }) => outcome !== 'refused' && parts.some(isCheck))
    if (!latest) return []
    const hidden =
      /[|;\n]|&\s*$/.test(latest.text.trim()) && latest.parts.findLastIndex(isCheck) < latest.parts.length - 1
    const result = hidden ? 'unclear' : latest.outcome === 'ran' ? 'passed' : 'failed'
    return [{ kind, command: oneLine(latest.text, COMMAND_WIDTH), at: latest.at, result }]
  })
}
