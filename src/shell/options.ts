import { commandsOf, type OptionSpec, optionsOf, toProgram } from './catalogue.ts'
import { isUnknown, LOOSE } from './marks.ts'
import type { Program } from './programs/program.ts'

export interface Option {
  /** In full, even where it was abbreviated. */
  name: string
  values: string[]
  /** Absent when the program doesn't declare it. */
  spec?: OptionSpec
  /** How many operands came before it. */
  after: number
}

export interface Arguments {
  /** The innermost subcommand, and before it those that lead to it. */
  program: Program
  parents: Program[]
  /** The words that named the subcommand. */
  words: string[]
  options: Option[]
  operands: string[]
  /** How many operands came before `--`, if there was one. */
  dashes?: number
  /** How many operands came before the first undeclared option, which may have taken a value. */
  certain: number
  /** An argument whose place in the command can't be told. */
  doubt?: string
}

const UNKNOWN_COMMAND: Program = { does: 'unknown' }
const MIN_ABBREVIATION = 3

/** Reads a command line as the program would: subcommands, clusters, abbreviations, values and operands. */
export function readArguments(root: Program, args: readonly string[]): Arguments {
  const read: Arguments = { program: root, parents: [], words: [], options: [], operands: [], certain: Infinity }
  let optionsEnded = false
  let mayBeValue = false
  for (let at = 0; at < args.length; at += 1) {
    const arg = args[at] ?? ''
    const { program, operands } = read
    if (arg.includes(LOOSE) || (!optionsEnded && isUnknown(arg.replace(/^-+/, '').charAt(0)))) read.doubt ??= arg
    if (!optionsEnded && arg === '--') {
      optionsEnded = !program.commands || program.wraps !== undefined
      read.dashes = operands.length
    } else if (!optionsEnded && arg.length > 1 && arg.startsWith('-')) {
      const taken = readOption(read, args, at)
      if (args.slice(at + 1, at + 1 + taken).some((value) => value.includes(LOOSE))) read.doubt ??= arg
      at += taken
      // What follows a module's name belongs to the module.
      optionsEnded = read.options.at(-1)?.spec?.values?.[0] === 'module'
      mayBeValue = !read.options.at(-1)?.spec && !arg.includes('=')
      if (mayBeValue) read.certain = Math.min(read.certain, operands.length)
      continue
    } else if (program.commands && operands.length === 0) {
      const command = commandsOf(program.commands).get(arg)
      if (mayBeValue) read.doubt ??= args[at - 1]
      if (command || !mayBeValue) {
        enter(read, command ?? toProgram(program.otherwise ?? UNKNOWN_COMMAND))
        if (command) read.words.push(arg)
        else at -= 1
      }
    } else {
      operands.push(arg)
      optionsEnded ||= program.wraps === undefined ? !!program.leadingOptions : operands.length > program.wraps
    }
    mayBeValue = false
  }
  return read
}

function enter(read: Arguments, program: Program): void {
  read.parents.push(read.program)
  read.program = program
  read.certain = Infinity
  read.dashes = undefined
}

/** The programs whose options are valid here, the innermost first. */
function holders({ program, parents }: Arguments): Program[] {
  return parents.length === 0 ? [program] : [program, ...parents.filter((parent) => !parent.leadingOptions).reverse()]
}

function declared(read: Arguments, name: string): OptionSpec | undefined {
  for (const program of holders(read)) {
    const spec = optionsOf(program).get(name)
    if (spec) return spec
  }
  return undefined
}

/** Reads the option or cluster at `at`, and gives the number of further arguments that it takes. */
function readOption(read: Arguments, args: readonly string[], at: number): number {
  const arg = args[at] ?? ''
  const add = (name: string, spec: OptionSpec | undefined, own: string | undefined): number => {
    const values = own === undefined ? [] : [own]
    const taken = spec?.joined ? 0 : Math.max(0, (spec?.values?.length ?? 0) - values.length)
    const after = read.operands.length
    read.options.push({ name, spec, after, values: [...values, ...args.slice(at + 1, at + 1 + taken)] })
    return taken
  }

  const equals = arg.indexOf('=')
  const given = equals < 0 ? arg : arg.slice(0, equals)
  const value = equals < 0 ? undefined : arg.slice(equals + 1)
  const isWords = read.program.longOptions || read.parents.some((parent) => parent.longOptions)
  const name = isWords ? given.replace(/^--/, '-') : given
  const exact = declared(read, name)
  if (exact || isWords) return add(name, exact, value)
  if (name.startsWith('--')) {
    // It may be an option of its own, and then the next option is no value of it.
    const hasNoValue = value === undefined && /^--?\w/.test(args[at + 1] ?? '')
    const meanings = abbreviated(read, name).filter((full) => !hasNoValue || !declared(read, full)?.values)
    return Math.max(
      0,
      ...(meanings.length > 0 ? meanings : [name]).map((full) => add(full, declared(read, full), value)),
    )
  }
  for (let index = 1; index < arg.length; index += 1) {
    const letter = `-${arg[index]}`
    const spec = declared(read, letter) ?? (/\d/.test(letter) ? declared(read, '-#') : undefined)
    if (spec?.values || spec?.joined) return add(letter, spec, arg.slice(index + 1) || undefined)
    if (isUnknown(letter)) read.doubt ??= arg
    add(letter, spec, undefined)
  }
  return 0
}

/** The declared options that `name` may be short for. It may be an option of its own, so it never excuses anything. */
function abbreviated(read: Arguments, name: string): string[] {
  if (isUnknown(name)) read.doubt ??= name
  if (name.length < MIN_ABBREVIATION || name === '--no') return []
  return holders(read).flatMap((program) =>
    [...optionsOf(program)].flatMap(([full, { values, flag }]) => {
      const excuses = values?.[0] === 'text' || (typeof flag === 'object' && /^(?:look|lint)/.test(flag.does ?? ''))
      // `--config` is not short for `--config-file`, nor `--coverage` for `--coverageDirectory`.
      return full.startsWith(name) && /[a-z\d]/.test(full.charAt(name.length)) && (!excuses || (flag && values))
        ? [full]
        : []
    }),
  )
}

/** Whether one of these options was given, and not taken back by a later `--no-…` or `=false`. */
export function has({ options }: Arguments, names: string): boolean {
  const wanted = names.split(' ')
  const last = options.findLast(({ name }) => wanted.includes(name) || wanted.includes(name.replace(/^--no-/, '--')))
  return last !== undefined && wanted.includes(last.name) && !isTurnedOff(last)
}

export function isTurnedOff({ spec, values }: Option): boolean {
  return !spec?.values && !spec?.joined && /^(?:false|none|no|0|f)$/i.test(values[0] ?? '')
}

export function valuesOf({ options }: Arguments, names: string): string[] {
  const wanted = names.split(' ')
  return options.flatMap((option) => (wanted.includes(option.name) ? option.values : []))
}
