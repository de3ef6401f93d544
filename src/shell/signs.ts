import { act } from './actions.ts'
import { type Call, emit, raise, runProgram } from './call.ts'
import { findProgram, indexed } from './catalogue.ts'
import { has } from './options.ts'
import { baseName } from './paths.ts'
import { namePattern, wordsOf } from './patterns.ts'
import { SIGNS } from './programs/table.ts'

const MAX_VERB_DEPTH = 8
const MAX_PHRASE_LENGTH = 600

const patternsOf = indexed(
  ({ verbs, compounds, harmless, prose, queries, wrapped, statement, phrases, own }: typeof SIGNS) => ({
    verbs: namePattern(verbs, 'i'),
    compounds: new RegExp(compounds, 'i'),
    harmless: namePattern(harmless, 'i'),
    prose: namePattern(prose),
    queries: namePattern(queries),
    wrapped: namePattern(wrapped),
    statement: new RegExp(statement, 'i'),
    phrases: Object.entries(phrases).map(([source, actions]) => [new RegExp(source, 'i'), actions] as const),
    own: new RegExp(own, 'i'),
  }),
)

export const isCommandText = (text: string): boolean =>
  text.includes(' ') && patternsOf(SIGNS).wrapped.test(text.slice(0, text.indexOf(' ')))

/** Judges a command among the arguments, whether it is several of them or one. Tells whether it was several. */
export function findWrapped(call: Call): boolean {
  const { wrapped } = patternsOf(SIGNS)
  const isProgram = (arg: string, at: number): boolean =>
    (wrapped.test(arg.replace(/^(?:\/usr)?\/s?bin\//, '')) && !arg.includes(' ')) ||
    (call.args[at - 1] === '--' && !!findProgram(arg))
  const start = call.args.slice(0, -1).findIndex(isProgram)
  if (start >= 0) runProgram(call, call.args.slice(start))
  const texts = call.frame.origin === 'task' ? [] : textsOf(call)
  for (const text of texts.filter(isCommandText)) act(call, 'remote-shell', text)
  // In `tool rm NAME` the word is the tool's own verb, and so may be one before `--`.
  return start >= 0 && !/^(?:rm|truncate)$/.test(call.args[start] ?? '') && call.args[start - 1] !== '--'
}

/** Asks when one of these words, an option or a statement says that something is to be destroyed. */
export function findDestruction(call: Call, words: readonly string[]): void {
  if (has(call, SIGNS.rehearsals)) return
  // After a harmless verb come names, as in `migration new drop_orders`.
  const leading = words.slice(0, MAX_VERB_DEPTH)
  const end = leading.findIndex((word) => patternsOf(SIGNS).harmless.test(word) && !mayBeValue(call, word))
  const verb = leading.slice(0, end < 0 ? undefined : end).find(isDestructiveVerb)
  const texts = [...textsOf(call), call.step.argv.slice(0, 3).join(' ')]
  // A build's tools tidy their own output.
  const isTask = call.frame.origin === 'task'
  const { statement } = patternsOf(SIGNS)
  const isNamedSo = !isTask && /[-_]/.test(call.name) && isDestructiveVerb(call.name.replace(/\.(?:sh|exe)$/, ''))
  if (verb && !(isTask && /^(?:rm|del|remove|prune|reset|purge)$/.test(verb))) {
    emit(call, { kind: 'concern', concern: 'destroy', action: `${call.name} ${verb}` })
  } else if (
    isNamedSo ||
    (!isTask && has(call, SIGNS.options)) ||
    texts.some((text) => statement.test(text)) ||
    (!isTask && isToldToDestroy(call))
  ) {
    raise(call, 'destroy')
  } else if (!isTask && end < 0) {
    const phrase = phraseOf(call.name, call.args)
    for (const [pattern, actions] of patternsOf(SIGNS).phrases) if (pattern.test(phrase)) act(call, actions)
  }
}

/** The same for a program or script of the project's own, whose verbs alone prove little. */
export function findOwnDestruction(call: Call, path: string, args: readonly string[]): void {
  const { harmless, own } = patternsOf(SIGNS)
  const name = baseName(path)
  const isHarmless = [name.split(/[_.-]/, 1)[0], args[0]].some((word = '') => harmless.test(word))
  if (isHarmless || call.frame.origin === 'task' || args.some((arg) => wordsOf(SIGNS.rehearsals).includes(arg))) return
  if (own.test(phraseOf(name, args))) emit(call, { kind: 'concern', concern: 'destroy', action: name })
}

/** A console's own language is unknown, but its statements start with their verbs. An article marks prose. */
function isToldToDestroy({ args, frame }: Call): boolean {
  const { queries, verbs } = patternsOf(SIGNS)
  const scripts = args.filter((arg, at) => arg.includes(' ') && queries.test(args[at - 1] ?? ''))
  const statements = [...scripts, frame.input ?? ''].flatMap((script) => script.split(/[;\n]/))
  return statements.some((statement) =>
    verbs.test(/^[a-z]+(?= (?!the |an? |this |that |my )\S)/i.exec(statement.trim())?.[0] ?? ''),
  )
}

/** In `--env test delete`, `test` is not the verb. */
const mayBeValue = ({ args }: Call, word: string): boolean => /^-[^=]+$/.test(args[args.indexOf(word) - 1] ?? '')

function phraseOf(name: string, args: readonly string[]): string {
  const { prose } = patternsOf(SIGNS)
  const words = args.filter((arg, at) => !/\s/.test(arg) && !prose.test(args[at - 1] ?? ''))
  return ` ${name} ${words.join(' ')}`.trimEnd().slice(0, MAX_PHRASE_LENGTH)
}

function isDestructiveVerb(word: string): boolean {
  // A dot may part a module from its function, as in `file.remove`. Before anything else it makes a file's name.
  const name = word.replace(/^[a-z.]+\.(?=(?:rm|[a-z_]{4,})$)/, '')
  if (!/^[a-z][\w:-]*$/i.test(name)) return false
  const { verbs, compounds, harmless } = patternsOf(SIGNS)
  const parts = name.split(/[:_-]|(?<=[a-z])(?=[A-Z])/)
  return !harmless.test(parts[0] ?? '') && parts.some((part) => verbs.test(part) || compounds.test(part))
}

/** The arguments and the input, but for prose, which may mention anything. */
function textsOf({ args, frame }: Call): string[] {
  const { prose } = patternsOf(SIGNS)
  const texts = args.filter((arg, at) => !prose.test(args[at - 1] ?? '') && !prose.test(arg.split('=', 1)[0] ?? ''))
  return [...texts.map((text) => text.replace(/^(?:--[\w-]+=|shell |[+:]?!)/, '')), frame.input ?? '']
}
