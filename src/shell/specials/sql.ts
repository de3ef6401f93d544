import { type Call, emit, obscure, raise, runShell, titleOf } from '../call.ts'
import { isUnknown } from '../marks.ts'
import { lazyPattern, namePattern } from '../patterns.ts'
import { QUERIES } from '../programs/table.ts'

const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|--.*|\/\*(?!!)[\s\S]*?(?:\*\/|$)/g
const OPENS_WITH_READ =
  /^[\s(]*(?:select|with|show|explain|describe|desc|values|table|summarize|from|use|begin|commit|rollback)\b|^\s*$/i
const CHANGES =
  /\b(?:insert|update|delete|merge|into|create(?!\s+(?:table|view)\s+\S+\s*$)|alter|grant|revoke|copy|call|exec\w*|attach|load|set|lock|kill|shutdown|backup|restore|dbcc)\b/i

const PRIVATE_TABLES = /\b(?:pg_(?:authid|shadow|user_mappings?)|fsdir)\b/i
const FROM_FILE = /\b(?:from|join)\s+['"][^'"]*[./]/i

const destroying = lazyPattern(() => new RegExp(QUERIES.destroying, 'i'))
const destroyingInQuotes = lazyPattern(() => new RegExp(QUERIES.destroyingInQuotes, 'i'))
const destructiveFile = lazyPattern(() => new RegExp(QUERIES.destructiveFile, 'i'))
const readingFunctions = lazyPattern(() => namePattern(QUERIES.functions, 'i'))
const readingCommands = lazyPattern(() => new RegExp(`^\\s*(?:${QUERIES.commands.join('|')})\\s*$`, 'i'))

/** Judges text for a database: SQL, or a client's own commands. */
export function judgeQuery(call: Call, text: string): void {
  for (const [, command = ''] of text.matchAll(/^[ \t]*(?:\\!|\.shell|\.system) (.*)/gm)) runShell(call, command)
  const bare = text.replace(QUOTED, (quoted) => (/^['"`]/.test(quoted) ? ' _' : ' '))
  const statements = bare
    .split(/;|\\G|\n(?=[ \t]*[.\\])/)
    .flatMap((part) => (/^\s*[.\\]/.test(part) ? part.split('\n') : [part]))
  const updatesAll = statements.some(
    (statement) => /^\s*update\s/i.test(statement) && !/\bwhere\b(?!\s+(?:1\s*=\s*1|true|1)\s*$)/i.test(statement),
  )
  if (destroying().test(bare) || destroyingInQuotes().test(text) || updatesAll) raise(call, 'destroy')
  else if (isUnknown(text)) obscure(call, 'runs a query that is known only at run time')
  // Dialects disagree on escapes, dollar quotes and comments, so a text with any can't be split with certainty.
  else if (/\\['"`]|\$\w*\$|#|--\S|\/\*|\[[^\]]*['"]|\\.*`/.test(text) || !statements.every(onlyReads)) {
    raise(call, 'change')
  } else if (PRIVATE_TABLES.test(text) || (call.name === 'duckdb' && FROM_FILE.test(text))) raise(call, 'private')
  else emit(call, { kind: 'service', action: titleOf(call) })
}

function onlyReads(statement: string): boolean {
  if (readingCommands().test(statement)) return true
  if (!OPENS_WITH_READ.test(statement) || CHANGES.test(statement) || /[\\!]{2}|\\|\]\s*\(/.test(statement)) return false
  return [...statement.matchAll(/\b(\w+)\s*\(/g)].every(([, name = '']) => readingFunctions().test(name))
}

/** What a client takes from its input when its arguments hold no query. */
export function databaseClient(call: Call): void {
  const { input } = call.frame
  const hasQuery = call.step.effects.some(({ kind }) => kind === 'service' || kind === 'concern' || kind === 'unknown')
  // The file is redirected to this step, or printed by the one before.
  const feeds = call.frame.line.recentEffects(input === undefined ? 1 : 2)
  if (feeds.some((effect) => effect.kind === 'read' && destructiveFile().test(effect.path))) {
    raise(call, 'destroy')
  }
  if (input !== undefined) judgeQuery(call, input)
  else if (!hasQuery) raise(call, 'interactive')
}
