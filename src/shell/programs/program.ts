/**
 * How a program's command line is read, and what it does. This is plain JSON. Keys are lists of names parted by
 * spaces, and an *action* is a word from the vocabulary in docs/programs.md.
 */
export interface Program {
  /** Its actions. With none it only looks. */
  does?: string
  /** An action for each operand in turn. The last one repeats. */
  operands?: string
  /** The operand that is meant when none is given. */
  implied?: string
  /** It reads or deletes all that is beneath a folder that it is given. */
  recursive?: boolean
  /** Options that take a value, with an action for each value that they take. */
  values?: Record<string, string>
  /** Options that matter by being there: more actions, or fields that replace these. */
  flags?: Record<string, Spec>
  /** Options that take no value and change nothing. */
  switches?: string
  /** Options whose value is optional, and so can only be joined to them: `-i.bak`. */
  joined?: string
  /** Any option that is not declared makes it unknown. */
  strict?: boolean
  /** Options are whole words after one dash or two, and are never clustered. */
  longOptions?: boolean
  /** Its options end at the first operand or subcommand. */
  leadingOptions?: boolean
  commands?: Record<string, Spec>
  /** For a word that is none of `commands`. */
  otherwise?: Spec
  /** For tools with many nouns and few verbs: actions for the words that match. `does` is for when none matches. */
  verbs?: Record<string, string>
  /** Which operand is the verb, where that is fixed. */
  verbAt?: number
  /** Actions for when a regular expression matches the arguments, each of which has a space before it. */
  when?: Record<string, string>
  /** It runs the command that follows this many operands. */
  wraps?: number
  /** How it runs that command: joined for a `shell`, in a `remote` place, after `assignments`, from `npm` or `pypi`. */
  through?: string
  /** What it prints: a kind that output.ts knows, or a usual path. */
  prints?: string
  /** It prints the files that it reads. */
  shows?: boolean
  /** With one of these options it only says what it would do. */
  rehearses?: string
  /** No argument can make it do anything, so they need not be known. */
  inert?: boolean
  /** Names code in specials/ that reads the rest. */
  special?: string
}

/** A string is short for `{ does }`. */
export type Spec = Program | string

export type Family = Record<string, Spec>

/** One regular expression for a list of them, parted by spaces. */
export const anyOf = (choices: string): string => `(?:${choices.trim().split(/\s+/).join('|')})`
