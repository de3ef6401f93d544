import { createHash } from 'node:crypto'
import { oneLine } from '../../core/text.ts'
import { maskSecrets } from '../../secrets/mask.ts'
import { lineFinder } from '../project/scan.ts'
import { DANGERS } from './dangers.ts'
import { likelySecrets } from './secrets.ts'

export const SECRET = 'secret'

/** A finding without its file. */
export interface Hit {
  kind: string
  line: number
  message: string
  /** Stays the same when lines move, and gives no secret away. */
  fingerprint: string
}

const MAX_HITS_PER_FILE = 1000
const FINGERPRINT_CHARS = 12
const EXCERPT_WIDTH = 100
/** A longer line was made by a minifier, and its code is judged at its source. */
const MAX_CODE_LINE = 500
const COMMENT = /^\s*(?:\/\/|\/?\*|#)/
/** A template with a `${…}` in it is partly code, and so is not taken for a string. */
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\$]|\\.|\$(?!\{))*`/g
/** `DB_PASSWORD` in `DB_PASSWORD = "`. */
const NAME_BEFORE = /([A-Za-z_][\w.-]*)["']? ?[:=] ?["'`]?$/

export function examine(text: string, path: string): Hit[] {
  const lineOf = lineFinder(text)
  const hits: Hit[] = []
  const add = (kind: string, offset: number, message: string, content: string): void => {
    const fingerprint = createHash('sha256').update(`${path}\0${kind}\0${content}`).digest('hex')
    hits.push({ kind, line: lineOf(offset), message, fingerprint: fingerprint.slice(0, FINGERPRINT_CHARS) })
  }

  for (const { kind, start, end } of likelySecrets(text, path).slice(0, MAX_HITS_PER_FILE)) {
    // Nothing else of the line is shown, since it may hold a second secret of a kind that nobody knows.
    const name = NAME_BEFORE.exec(text.slice(Math.max(0, start - EXCERPT_WIDTH), start))?.[1]
    const isName = name !== undefined && text[end] !== '@'
    add(SECRET, start, `${isName ? `${maskSecrets(name)} = ` : ''}[masked ${kind}]`, text.slice(start, end))
  }
  for (const { kind, message, files, pattern, inStrings } of DANGERS) {
    for (const { index, 0: match } of files.test(path) ? text.matchAll(pattern) : []) {
      if (hits.length >= MAX_HITS_PER_FILE) break
      const { code, column } = lineAround(text, index)
      if (code.length > MAX_CODE_LINE || COMMENT.test(code)) continue
      if (!inStrings && isQuoted(code, column, column + match.length)) continue
      add(kind, index, `${message}: ${oneLine(maskSecrets(code), EXCERPT_WIDTH)}`, code.trim())
    }
  }
  return hits.sort((a, b) => a.line - b.line)
}

function lineAround(text: string, offset: number): { code: string; column: number } {
  const before = text.slice(Math.max(0, offset - MAX_CODE_LINE), offset)
  const [after = ''] = text.slice(offset, offset + MAX_CODE_LINE + 1).split('\n', 1)
  const head = before.slice(before.lastIndexOf('\n') + 1)
  return { code: head + after, column: head.length }
}

/** Code that lies wholly within one string is talked about, as in a message or a test, and not run. */
function isQuoted(line: string, start: number, end: number): boolean {
  return [...line.matchAll(STRING)].some(({ index, 0: string }) => index < start && end < index + string.length)
}
