import { readFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'smol-toml'
import { realFolder, writeAtomically } from '../system/files.ts'
import { indexLines } from './lines.ts'
import { statOf } from './sources.ts'
import { layOver } from './tables.ts'

/** Sets `section.key = true` in a config file, keeping every other byte, its mode, and a link to it. */
export function switchOn(path: string, section: string, key: string): void {
  const stats = statOf(path)
  const text = stats ? readFileSync(path, 'utf8') : ''
  const wanted = structuredClone(layOver(parse(text), { [section]: { [key]: true } }))
  const edited = possibleEdits(text, section, key).find((edit) => means(edit, wanted))
  if (edited === undefined) throw new Error(`Set ${section}.${key} = true in ${path} yourself.`)
  writeAtomically(realFolder(path), edited, stats?.mode)
}

/** TOML has several ways to write a table. There is an edit for each, and the parser says which was right. */
function possibleEdits(text: string, section: string, key: string): string[] {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const lines = text.split(newline)
  const at = indexLines(text)([section, key]) - 1
  const change = (edit: (line: string) => string): string => lines.with(at, edit(lines[at] ?? '')).join(newline)
  const gap = text.trim() === '' ? '' : newline.repeat(text.endsWith('\n') ? 1 : 2)
  return [
    change((line) => line.replace(new RegExp(`(?<=${key}["']?\\s*=\\s*)false`), 'true')),
    change((line) => `${line}${newline}${key} = true`),
    `${text}${gap}[${section}]${newline}${key} = true${newline}`,
    change((line) => `${line}${newline}${section}.${key} = true`),
    change((line) => line.replace('{', `{ ${key} = true,`)),
  ]
}

function means(text: string, wanted: unknown): boolean {
  try {
    return isDeepStrictEqual(structuredClone(parse(text)), wanted)
  } catch {
    return false
  }
}
