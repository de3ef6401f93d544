import { type ParseError, parse as parseJson } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { isTable, type Table } from '../../config/tables.ts'
import { nodeFacts } from '../../system/facts.ts'

/** The text of a regular file of up to 1 MB. */
export function readSmall(path: string): string | undefined {
  return nodeFacts.read(path)
}

/** TOML or JSON with comments, as the file's name says. It is `undefined` when the text is not a table. */
export function parseDocument(path: string, text: string): Table | undefined {
  const errors: ParseError[] = []
  try {
    const parsed = path.endsWith('.toml') ? parseToml(text) : parseJson(text, errors, { allowTrailingComma: true })
    return errors.length === 0 && isTable(parsed) ? parsed : undefined
  } catch {
    return undefined
  }
}

export function readDocument(path: string): Table | undefined {
  const text = readSmall(path)
  return text === undefined ? undefined : parseDocument(path, text)
}

/** Other people's files may hold anything, so these give nothing for a value of the wrong shape. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((inner, key) => (isTable(inner) ? inner[key] : undefined), value)
  return isTable(found) ? found : {}
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

/** The strings in a value, at any depth. */
export function leavesOf(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : []
}
