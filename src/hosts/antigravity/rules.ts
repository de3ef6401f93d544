import { join } from 'node:path'
import type { HostRule } from '../../core/events.ts'
import { fields, list, text } from '../payload.ts'
import { readSettingsFile } from '../settings-file.ts'

const EVERY_COMMAND = 'Bash'

/** The `command(…)` entries in the deny and ask lists of Antigravity's terminal client, spelled as Claude Code's. */
export function readRules(home: string): HostRule[] {
  const settings = readSettingsFile(join(home, '.gemini/antigravity-cli/settings.json'))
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
