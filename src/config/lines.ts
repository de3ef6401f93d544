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
  const root: Place = { line: 1, children: new Map() }
  let table = root
  for (const { key, header, line, inlineTables } of statementsOf(text)) {
    // A header that leads through a list of tables means its latest entry.
    const step = (place: Place, name: string): Place => enter(place.latest ?? place, name, line)
    const place = key.reduce(step, header ? root : table)
    if (header === 'list') place.latest = enter(place, place.children.size, line)
    if (header) table = place
    for (const [entry, entryLine] of inlineTables.entries()) enter(place, entry, entryLine)
  }

  return (path) => {
    let place = root
    for (const key of path) {
      const child = place.children.get(key)
      if (!child) break
      place = child
    }
    return place.line
  }
}

interface Place {
  line: number
  children: Map<PropertyKey, Place>
  latest?: Place
}

function enter(parent: Place, key: PropertyKey, line: number): Place {
  const place = parent.children.get(key) ?? { line, children: new Map() }
  parent.children.set(key, place)
  return place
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

function keysOf(parsed: unknown): string[] {
  const keys: string[] = []
  for (let value = parsed; isTable(value); value = Object.values(value)[0]) keys.push(...Object.keys(value))
  return keys
}
