import { parse } from 'smol-toml'
import { isTable } from './tables.ts'

export type KeyPath = readonly PropertyKey[]

/** Strings and comments are single tokens, so that what they hold is not taken for structure. */
const TOKEN = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#.*|[[\]{}=\n]/g

/**
 * Finds the line on which a key is written, which the TOML parser does not keep. `text` must be valid TOML.
 * A key that isn't there gets the line of the nearest table that is.
 */
export function indexLines(text: string): (path: KeyPath) => number {
  const lines = new Map<string, number>()
  const entries = new Map<string, number>()
  const note = (path: KeyPath, line: number): void => {
    for (const prefix of prefixesOf(path)) if (!lines.has(prefix)) lines.set(prefix, line)
  }

  let table: PropertyKey[] = []
  for (const { key, header, line, inlineTables } of statementsOf(text)) {
    if (header) {
      table = []
      for (const [at, name] of key.entries()) {
        const list = JSON.stringify([...table, name])
        if (header === 'list' && at === key.length - 1) entries.set(list, (entries.get(list) ?? -1) + 1)
        const entry = entries.get(list)
        table.push(...(entry === undefined ? [name] : [name, entry]))
      }
    }
    const path = header ? table : [...table, ...key]
    note(path, line)
    for (const [entry, entryLine] of inlineTables.entries()) note([...path, entry], entryLine)
  }
  return (path) => lines.get(prefixesOf(path).findLast((prefix) => lines.has(prefix)) ?? '') ?? 1
}

function prefixesOf(path: KeyPath): string[] {
  return path.map((_, at) => JSON.stringify(path.slice(0, at + 1)))
}

interface Statement {
  key: string[]
  header?: 'table' | 'list'
  line: number
  /** The line of each `{…}` in a list that is the value. */
  inlineTables: number[]
}

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = []
  let current: Statement | undefined
  let [start, line, depth] = [0, 1, 0]
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{' && depth === 1) current?.inlineTables.push(line)
    if (token === '[' || token === '{') depth++
    if (token === ']' || token === '}') depth--
    if (depth === 0 && !current && (token === '=' || token === ']')) {
      const source = text.slice(start, index + 1).trim()
      const header = token === '=' ? undefined : source.startsWith('[[') ? 'list' : 'table'
      current = { key: keysOf(parse(header ? source : `${source}0`)), header, line, inlineTables: [] }
      statements.push(current)
    }
    if (depth === 0 && token === '\n') [start, current] = [index + 1, undefined]
    line += token.split('\n').length - 1
  }
  return statements
}

function keysOf(value: unknown): string[] {
  const [entry] = isTable(value) ? Object.entries(value) : []
  return entry ? [entry[0], ...keysOf(entry[1])] : []
}
