import { indexed } from '../catalogue.ts'
import { namePattern } from '../patterns.ts'
import { PLAIN_NODE } from '../programs/table.ts'
import type { FileUse } from './python.ts'

const MAX_LENGTH = 2000
const STRING = /"(?:\\n|[^"\\\n])*"|'(?:\\n|[^'\\\n])*'/g
const LOADS_FS = /^\s*const fs ?= ?require\((['"])(?:node:)?fs\1\)[;\n]/
/** After `const`, or as an arrow function's parameters. */
const DECLARED = /\b(?:const|let|var) (\w+)|(\w+)(?=(?:, ?\w+){0,3}\)? ?=>)/g
const READ = /(?<![.\w])require\(§(\d+)\)(\.readFileSync\((?:0|§(\d+))(?:, ?§\d+)?\))?/g
/** Only a number or a string may pick a property. Brackets that list variables take a pair apart. */
const BRACKETS = /\[(?:§\d+|\d*|\w(?:, ?\w)+(?=\] of |\]\) ?=>))\]/g

const namesOf = indexed(({ members, keywords, globals, forbidden }: typeof PLAIN_NODE) => ({
  members: namePattern(members),
  keywords: namePattern(keywords),
  globals: namePattern(globals),
  forbidden: namePattern(`${forbidden} _*`),
}))

/** The files that JavaScript reads, provided that it only reads them and prints. Any other code gives `undefined`. */
export function filesOfPlainNode(source: string): FileUse[] | undefined {
  if (source.length > MAX_LENGTH || source.includes('§')) return undefined
  const { members, keywords, globals, forbidden } = namesOf(PLAIN_NODE)
  const strings: string[] = []
  const files: FileUse[] = []
  const code = source
    .replace(LOADS_FS, '')
    .replace(/(?<![.\w])fs(?=\.readFileSync\()/g, 'require("fs")')
    .replace(STRING, (literal) => `§${strings.push(literal.slice(1, -1)) - 1}`)
    .replace(READ, (use, moduleAt, reads, pathAt) => {
      const module = strings[moduleAt] ?? ''
      if (!(reads ? /^(?:node:)?fs$/ : /^\.\/.*\.json$/).test(module)) return use
      files.push({ action: 'read', path: reads ? (strings[pathAt] ?? '-') : module })
      return '§'
    })
    .replace(BRACKETS, ' ')
  if (/[^\w\s§.,;:(){}=<>!&|?+*-]|\.\.\./.test(code) || strings.some((text) => forbidden.test(text))) return undefined
  const declared = new Set([...code.matchAll(DECLARED)].map(([, variable, parameter]) => variable ?? parameter))
  const isVariable = (name: string): boolean =>
    name.length === 1 || (declared.has(name) && /^[a-z]/.test(name) && !globals.test(name))
  const isPlain = [...code.matchAll(/(\.\s*)?([A-Za-z_]\w*)(\.\w+)?/g)].every(
    ([whole, dot, name = '', member = '']) => {
      if (forbidden.test(name) || forbidden.test(member.slice(1))) return false
      return !!dot || isVariable(name) || keywords.test(name) || members.test(whole)
    },
  )
  return isPlain ? files : undefined
}
