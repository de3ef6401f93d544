import english from 'zod/v4/locales/en.js'
import type { KeyPath } from './lines.ts'
import { configSchema } from './schema.ts'
import type { Table } from './tables.ts'

export interface Mistake {
  path: KeyPath
  message: string
}

const DROPPED = Symbol('dropped')

/** Names each mistake in `data` and takes it out, so that everything written beside it still works. */
export function weed(data: Table): Mistake[] {
  const mistakes = mistakesIn(data)
  // Taking out one value can leave its table without a key that it needs.
  for (let left = mistakes; left.length > 0; left = mistakesIn(data)) {
    const doomed = left.map(({ path, unknown }) => (unknown ? path : extentOf(data, path)))
    for (const path of doomed) drop(data, path)
    for (const [name, section] of Object.entries(data)) {
      if (Array.isArray(section)) data[name] = section.filter((entry) => entry !== DROPPED)
    }
  }
  return mistakes
}

function mistakesIn(data: Table): (Mistake & { unknown?: true })[] {
  const issues = configSchema.safeParse(data, { error: english().localeError }).error?.issues ?? []
  return issues.flatMap((issue) => {
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => {
        const path = [...issue.path, key]
        return { path, message: `Unknown key "${nameOf(path)}"`, unknown: true as const }
      })
    }
    const complaint =
      valueAt(data, issue.path) === undefined ? 'Missing' : issue.message.replace('Invalid input: e', 'E')
    return { path: issue.path, message: `${nameOf(issue.path)}: ${complaint}` }
  })
}

const nameOf = (path: KeyPath): string => path.filter((key) => typeof key === 'string').join('.')

function valueAt(data: Table, path: KeyPath): unknown {
  return path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], data)
}

/** What goes with a wrong value: its whole entry in a list section, its whole list, or the table that misses it. */
function extentOf(data: Table, path: KeyPath): KeyPath {
  const index = path.findIndex((key) => typeof key === 'number')
  if (index >= 0) return path.slice(0, index === 1 ? 2 : index)
  return path.length > 1 && valueAt(data, path) === undefined ? extentOf(data, path.slice(0, -1)) : path
}

function drop(data: Table, path: KeyPath): void {
  const holder = valueAt(data, path.slice(0, -1))
  const key = path.at(-1)
  if (key === undefined) for (const name of Object.keys(data)) delete data[name]
  else if (Array.isArray(holder)) holder[key as number] = DROPPED
  else if (typeof holder === 'object' && holder) delete (holder as Record<PropertyKey, unknown>)[key]
}
