import { resolve } from 'node:path'
import type { ToolCall } from '../../core/events.ts'
import { quote } from '../quote.ts'

type Call = Omit<ToolCall, 'id'>

/** Codex trims a line before it looks for a header, so an indented one counts. */
const HEADER = /^[\s\u0085]*\*\*\* (Add File|Update File|Delete File|Move to): (.+?)[\s\u0085]*$/s

interface Section {
  kind: string
  path: string
  lines: string[]
}

/** What an `apply_patch` does, as Claude Code's tools would do it: a call for each file. */
export function callsOfPatch(patch: string, cwd: string): Call[] {
  const calls: Call[] = []
  const deleted: string[] = []
  const sections = sectionsOf(patch, cwd)
  for (const [at, { kind, path, lines }] of sections.entries()) {
    const side = (sign: string): string => {
      const kept = lines.filter((line) => line.startsWith(sign) || line.startsWith(' '))
      return kept.map((line) => `${line.slice(1)}\n`).join('')
    }
    if (kind === 'Delete File') deleted.push(path)
    else if (kind === 'Add File') calls.push({ name: 'Write', input: { file_path: path, content: side('+') } })
    else calls.push({ name: 'Edit', input: { file_path: path, old_string: side('-'), new_string: side('+') } })
    if (kind === 'Move to') calls.push(command('mv', [sections[at - 1]?.path ?? path, path]))
  }
  return deleted.length > 0 ? [...calls, command('rm', deleted)] : calls
}

/** Codex applies a patch by itself when a command hands one to `apply_patch`, after a `cd` or not. */
export function callsOfPatchCommand(script: string, cwd: string): Call[] {
  const match = /^\s*(?:cd\s+(?:'([^']*)'|"([^"]*)"|([^\s&]+))\s*&&\s*)?apply_?patch\b/.exec(script)
  return match ? callsOfPatch(script, resolve(cwd, match[1] ?? match[2] ?? match[3] ?? '')) : []
}

function sectionsOf(patch: string, cwd: string): Section[] {
  const sections: Section[] = []
  for (const line of patch.split(/\r?\n/)) {
    const [, kind, path] = HEADER.exec(line.trimEnd()) ?? []
    if (kind && path) sections.push({ kind, path: resolve(cwd, path), lines: [] })
    else sections.at(-1)?.lines.push(line)
  }
  return sections
}

function command(program: string, paths: string[]): Call {
  return { name: 'Bash', input: { command: [program, '--', ...paths.map(quote)].join(' ') } }
}
