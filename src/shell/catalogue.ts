import { wordsOf } from './patterns.ts'
import type { Family, Program, Spec } from './programs/program.ts'
import { FAMILIES } from './programs/table.ts'

export interface OptionSpec {
  /** An action for each value that it takes. */
  values?: string[]
  flag?: Spec
  joined?: boolean
}

export interface Known {
  program: Program
  family: string
}

export const toProgram = (spec: Spec): Program => (typeof spec === 'string' ? { does: spec } : spec)

/** Builds an index of the table's data when it is first needed. */
export function indexed<Key extends object, Index>(build: (key: Key) => Index): (key: Key) => Index {
  const built = new WeakMap<Key, Index>()
  return (key) => {
    const index = built.get(key) ?? build(key)
    built.set(key, index)
    return index
  }
}

function* byName<T>(table: Record<string, T> = {}): Generator<[string, T]> {
  for (const [names, value] of Object.entries(table)) for (const name of wordsOf(names)) yield [name, value]
}

export const commandsOf = indexed((commands: Family) => {
  return new Map([...byName(commands)].map(([name, spec]) => [name, toProgram(spec)]))
})

export const optionsOf = indexed((program: Program) => {
  const options = new Map<string, OptionSpec>()
  const add = (name: string, spec: OptionSpec): unknown => options.set(name, { ...options.get(name), ...spec })
  for (const name of program.switches ? wordsOf(program.switches) : []) add(name, {})
  for (const name of program.joined ? wordsOf(program.joined) : []) add(name, { joined: true })
  for (const [name, actions] of byName(program.values)) add(name, { values: wordsOf(actions) })
  for (const [name, flag] of byName(program.flags)) add(name, { flag })
  return options
})

const programsOf = indexed((families: Record<string, Family>) => {
  const programs = new Map<string, Known>()
  for (const [family, members] of Object.entries(families)) {
    for (const [name, spec] of byName(members)) programs.set(name, { program: toProgram(spec), family })
  }
  return programs
})

/** Finds a program, also under a name with a version: `python3.12`, `gcc-14`, `mkfs.ext4`. */
export function findProgram(name: string): Known | undefined {
  const programs = programsOf(FAMILIES)
  return (
    programs.get(name) ??
    programs.get(
      /^(?:python|pip|gcc|g\+\+|clang|ruby|php|mkfs|newfs)(?=[-\d.]+$|\.ext\d$|[._](?:x|btr|vf|nt|ap|h|ms|exf|f))/.exec(
        name,
      )?.[0] ?? '',
    )
  )
}
