import type { Call } from './call.ts'
import {
  DEEP,
  DOWNLOADED,
  GUESS,
  isMarked,
  isPattern,
  isUnknown,
  markGlob,
  SECRET,
  STAR,
  TOKEN,
  UNKNOWN,
} from './marks.ts'
import { valuesOf } from './options.ts'
import { isWithin } from './paths.ts'

const A_TOKEN = `${TOKEN}\n`
const HASH_FORMAT = /^--(?:format|pretty)=(?:format:)?%[Hh]$/
const COMMIT_FILTER = /^-(?:n?\d*|-|-(?:reverse|all|count|no-merges|first-parent|(?:max-\w+|grep|author|since)=.*))$/
const NUMBERED_LINES = `${TOKEN}:${UNKNOWN}\n`

/** What a program prints, with marks, by the kind that its `prints` names. `undefined` when that can't be told. */
export function outputOf(call: Call, prints: string): string | undefined {
  const { input = UNKNOWN, line } = call.frame
  const { args, operands, options } = call
  const paths = call.step.effects.flatMap((effect) => (effect.kind === 'read' ? [effect.path] : []))
  // With more files than one, each line starts with a file's name.
  const hasOneSource = paths.length <= 1 && !call.program.recursive && !paths.some(isMarked)
  switch (prints) {
    case 'nothing':
      return ''
    case 'decoded':
      return input.includes(SECRET) ? SECRET : DOWNLOADED
    case 'id':
      return /^[.\w[\]]*\.(?:databaseId|number|headRefOid)$/.test(valuesOf(call, '-q --jq').join())
        ? A_TOKEN
        : undefined
    case 'commits': {
      const isFormatted = call.words[0] === 'rev-list' || args.some((arg) => HASH_FORMAT.test(arg))
      const isBare = args.every((arg) => !arg.startsWith('-') || HASH_FORMAT.test(arg) || COMMIT_FILTER.test(arg))
      return isFormatted && isBare ? A_TOKEN : undefined
    }
    case 'hash':
      return A_TOKEN
    case 'token':
      // It may repeat what it is given.
      return operands.length > 1 || args.some((arg) => /[\s/]|\.\.|%[nt]|^\+?\.|^\+-/.test(arg)) ? undefined : A_TOKEN
    case 'count':
      return (call.name === 'wc' ? operands.length === 0 : hasOneSource) ? A_TOKEN : undefined
    case 'numbered':
      return hasOneSource && !options.some(({ name }) => /^-[-ABCH\d]/.test(name)) ? NUMBERED_LINES : undefined
    case 'field':
      return input === NUMBERED_LINES && args.join('') === '-d:-f1' ? A_TOKEN : undefined
    case 'lines':
      // Some of a list of found files is still such a list; some of a known text is not that text.
      return paths.length === 0 && isList(input) && !args.some((arg) => /^-\w*c/.test(arg)) ? input : undefined
    case 'names':
      return namesFound(call, paths)
    case 'entries':
      if (options.some(({ name }) => name === '-d')) return foldersNamed(call)
      return options.every(({ name }) => /^-[1tSr]$/.test(name)) &&
        operands.length < 2 &&
        !operands.some((operand) => isUnknown(operand) || (!isPattern(operand) && /[./]/.test(operand)))
        ? [...operands.filter(isPattern), ...(/\.\w+$/.test(operands[0] ?? '') ? [] : [STAR]), ''].join('\n')
        : undefined
    case 'program':
      return /^\w[\w.+-]*$/.test(args.join(' ')) ? `/usr/bin/${args[0]}${GUESS}\n` : undefined
    case 'root':
      return `${line.root}${GUESS}\n`
    default:
      return prints.includes('/') ? `${prints.replace('~', line.where.home)}${GUESS}\n` : undefined
  }
}

/** `ls -d` prints its operands. */
function foldersNamed({ options, operands }: Call): string | undefined {
  const isPlain = options.every(({ name }) => /^-[d1tSr]$/.test(name)) && operands.length === 1
  return isPlain && !isUnknown(operands[0] ?? '') ? `${operands[0]}\n` : undefined
}

const isList = (text: string): boolean => text === NUMBERED_LINES || (isPattern(text) && !isUnknown(text))

/** Names are printed as they were given, and whoever gets them may be in another folder. */
function namesFound(call: Call, paths: readonly string[]): string {
  const given = paths.filter((path) => !path.includes(DEEP))
  const roots = given.map((path) => (isWithin(path, call.cwd) ? `.${path.slice(call.cwd.length)}` : path))
  const pathspecs =
    call.name === 'git' ? call.operands.slice(call.dashes ?? (call.words[0] === 'ls-files' ? 0 : Infinity)) : []
  const globs = [...valuesOf(call, '--include -g --glob'), ...pathspecs]
  const names = globs.length > 0 && globs.every((glob) => /^\*\.\w+$/.test(glob)) ? globs.map(markGlob) : [STAR]
  return (roots.length > 0 ? roots : ['.']).flatMap((root) => names.map((name) => `${root}/${DEEP}/${name}\n`)).join('')
}
