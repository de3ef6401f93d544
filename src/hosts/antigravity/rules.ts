import { join } from 'node:path'
import type { HostRule } from '../../core/events.ts'
import { readText } from '../../system/files.ts'
import { fields, list, parseFields, text } from '../payload.ts'

const EVERY_COMMAND = 'Bash'

/** The `command(…)` entries in the deny and ask lists of Antigravity's terminal client, spelled as Claude Code's. */
export function readRules(home: string): HostRule[] {
  const settings = parseFields(readText(join(home, '.gemini/antigravity-cli/settings.json'))?.trim() || '{}')
  if (!settings) return [{ behavior: 'ask', rule: EVERY_COMMAND }]
  return (['deny', 'ask'] as const).flatMap((behavior) =>
    list(fields(settings.permissions)[behavior]).flatMap((entry) => {
      const [, prefix] = /^command\((.*)\)$/s.exec(text(entry)) ?? []
      if (prefix === undefined) return []
      // Anything but plain words is a pattern of Antigravity's own, which might match whatever command.
      return { behavior, rule: /^[\w /=-]+$/.test(prefix) ? `Bash(${prefix}:*)` : EVERY_COMMAND }
    }),
  )
}
