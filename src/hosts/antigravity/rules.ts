import { join } from 'node:path'
import type { HostRule } from '../../core/events.ts'
import { fields, list, text } from '../payload.ts'
import { readSettingsFile } from '../settings-file.ts'

const EVERY_COMMAND = 'Bash'

/** The deny and ask lists of Antigravity's terminal client, spelled as Claude Code's. */
export function readRules(home: string): HostRule[] {
  const settings = readSettingsFile(join(home, '.gemini/antigravity-cli/settings.json'))
  if (!settings) return [{ behavior: 'ask', rule: EVERY_COMMAND }]
  return (['deny', 'ask'] as const).flatMap((behavior) =>
    list(fields(settings.permissions)[behavior])
      .flatMap((entry) => respell(text(entry)))
      .map((rule) => ({ behavior, rule })),
  )
}

function respell(entry: string): string[] {
  const [, action, target = ''] = /^(\w+)\((.*)\)$/s.exec(entry.trim()) ?? []
  // Claude Code begins an absolute path with two slashes.
  const path = target.replace(/^\//, '//')
  switch (action) {
    case 'command':
    case 'unsandboxed':
      // Anything but plain words is a pattern of Antigravity's own, which might match whatever command.
      return [/^[\w /=-]+$/.test(target) ? `Bash(${target}:*)` : EVERY_COMMAND]
    case 'read_file':
      return [`Read(${path})`]
    case 'write_file':
      return [`Edit(${path})`]
    case 'read_url':
      return [`WebFetch(domain:${target})`, `WebFetch(domain:*.${target})`]
    default:
      return []
  }
}
