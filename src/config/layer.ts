import { isUtf8 } from 'node:buffer'
import { parse, TomlError } from 'smol-toml'
import { messageOf, oneLine } from '../core/text.ts'
import type { Rule } from '../guard/rule.ts'
import { indexLines } from './lines.ts'
import { isTable, type Table } from './tables.ts'
import { weed } from './validate.ts'

export const MAX_CONFIG_BYTES = 256 * 1024
const MAX_NESTING = 16
const MAX_PROBLEMS = 20
const PROBLEM_WIDTH = 300

/** What is sound in one `config.toml`. */
export interface Layer {
  /** Every section but the rules, as written: without defaults. */
  sections: Table
  rules: Rule[]
  problems: string[]
  /** The sections that are not as the user meant them. */
  faulty: readonly string[] | 'all'
  /** The file and line of a section. */
  originOf(section: string): string
}

export function emptyLayer(path: string): Layer {
  return { sections: {}, rules: [], problems: [], faulty: [], originOf: () => path }
}

export function unreadableLayer(path: string, error: unknown): Layer {
  return { ...emptyLayer(path), problems: [`${path}: ${messageOf(error)}`], faulty: 'all' }
}

export function parseLayer(path: string, bytes: Uint8Array): Layer {
  const text = new TextDecoder().decode(bytes)
  if (!isUtf8(bytes))
    return { ...unreadableLayer(path, 'Not UTF-8. Save it again as UTF-8.'), rules: salvageRules(path, text) }
  try {
    return parseText(path, text, 0)
  } catch (error) {
    if (!(error instanceof TomlError)) return unreadableLayer(path, error)
    // The rest of the message quotes the file, which may hold a secret.
    const [complaint = ''] = error.message.split('\n')
    return { ...unreadableLayer(`${path}:${error.line}`, complaint), rules: salvageRules(path, text) }
  }
}

function parseText(path: string, text: string, linesBefore: number): Layer {
  const data: Table = parse(text, { maxDepth: MAX_NESTING, unsafeKeyBehaviour: 'throw' })
  const lineOf = indexLines(text)
  const origin = (...keys: PropertyKey[]): string => `${path}:${linesBefore + lineOf(keys)}`
  const written: unknown[] = Array.isArray(data.rules) ? data.rules : []
  const origins = new Map(written.map((rule, index) => [rule, origin('rules', index)]))

  const mistakes = weed(data)
  const { rules = [], ...sections } = data
  return {
    sections,
    rules: (rules as Rule[]).map((rule) => ({ ...rule, origin: origins.get(rule) ?? path })),
    problems: mistakes
      .slice(0, MAX_PROBLEMS)
      .map((mistake) => `${origin(...mistake.path)}: ${oneLine(mistake.message, PROBLEM_WIDTH)}`),
    faulty: mistakes.map((mistake) => String(mistake.path[0])),
    originOf: origin,
  }
}

/** The rules of a file that does not parse, read one table at a time. */
function salvageRules(path: string, text: string): Rule[] {
  let linesBefore = 0
  return text.split(/^(?=[ \t]*\[)/m).flatMap((table) => {
    const start = linesBefore
    linesBefore += table.split('\n').length - 1
    try {
      return table.includes('verdict') ? parseText(path, table, start).rules : []
    } catch {
      return []
    }
  })
}

/** A layer with mistakes, made whole from the last one that had none. */
export function mend(broken: Layer, lastGood: Layer): Layer {
  const sections = { ...broken.sections }
  for (const [name, section] of Object.entries(lastGood.sections)) {
    if (broken.faulty !== 'all' && !broken.faulty.includes(name)) continue
    sections[name] = isTable(section) ? section : union(sections[name] as Table[] | undefined, section as Table[])
  }
  return { ...broken, sections, faulty: [], rules: union(broken.rules, lastGood.rules) }
}

function union<T extends object>(now: T[] = [], before: T[]): T[] {
  const identity = (entry: T): string => JSON.stringify({ ...entry, origin: undefined })
  const present = new Set(now.map(identity))
  return [...now, ...before.filter((entry) => !present.has(identity(entry)))]
}
