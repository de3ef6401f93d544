import { act } from './actions.ts'
import { type Call, emit, raise, runProgram } from './call.ts'
import { indexed } from './catalogue.ts'
import { has } from './options.ts'
import { namePattern } from './patterns.ts'
import { SIGNS } from './programs/table.ts'

const MAX_VERB_DEPTH = 5

const patternsOf = indexed(({ verbs, harmless, prose, wrapped, statement }: typeof SIGNS) => ({
  verbs: namePattern(verbs, 'i'),
  harmless: namePattern(harmless, 'i'),
  prose: namePattern(prose),
  wrapped: namePattern(wrapped),
  statement: new RegExp(statement, 'i'),
}))

export const isCommandText = (text: string): boolean =>
  text.includes(' ') && patternsOf(SIGNS).wrapped.test(text.slice(0, text.indexOf(' ')))

/** Judges a command among the arguments, whether it is several of them or one. Tells whether it was several. */
export function findWrapped(call: Call): boolean {
  const { wrapped } = patternsOf(SIGNS)
  const start = call.args.slice(0, -1).findIndex((arg) => wrapped.test(arg) && !arg.includes(' '))
  if (start >= 0) runProgram(call, call.args.slice(start))
  const texts = call.frame.origin === 'task' ? [] : textsOf(call)
  for (const text of texts.filter(isCommandText)) act(call, 'remote-shell', text)
  // In `tool rm NAME` the word is the tool's own verb.
  return start >= 0 && call.args[start] !== 'rm'
}

/** Asks when one of these words, an option or a statement says that something is to be destroyed. */
export function findDestruction(call: Call, words: readonly string[]): void {
  if (has(call, SIGNS.rehearsals)) return
  // After a harmless verb come names, as in `migration new drop_orders`.
  const end = words.findIndex((word) => patternsOf(SIGNS).harmless.test(word))
  const verb = words.slice(0, end < 0 ? MAX_VERB_DEPTH : end).find(isDestructiveVerb)
  const texts = [...textsOf(call), call.step.argv.slice(0, 3).join(' ')]
  // A build's tools tidy their own output.
  const isTask = call.frame.origin === 'task'
  const { statement } = patternsOf(SIGNS)
  const isNamedSo = !isTask && /[-_]/.test(call.name) && isDestructiveVerb(call.name.replace(/\.sh$/, ''))
  if (verb && !(isTask && /^(?:rm|del|remove|prune|reset|purge)$/.test(verb))) {
    emit(call, { kind: 'concern', concern: 'destroy', action: `${call.name} ${verb}` })
  } else if (isNamedSo || (!isTask && has(call, SIGNS.options)) || texts.some((text) => statement.test(text))) {
    raise(call, 'destroy')
  }
}

function isDestructiveVerb(word: string): boolean {
  if (!/^[a-z][\w:-]*$/i.test(word)) return false
  const { verbs, harmless } = patternsOf(SIGNS)
  const parts = word.split(/[:_-]|(?<=[a-z])(?=[A-Z])/)
  const [first = ''] = parts
  return !harmless.test(first) && (verbs.test(first) || verbs.test(parts.at(-1) ?? ''))
}

/** The arguments and the input, but for prose, which may mention anything. */
function textsOf({ args, frame }: Call): string[] {
  const { prose } = patternsOf(SIGNS)
  const texts = args.filter((arg, at) => !prose.test(args[at - 1] ?? '') && !prose.test(arg.split('=', 1)[0] ?? ''))
  return [...texts.map((text) => text.replace(/^--[\w-]+=/, '')), frame.input ?? '']
}
