import { indexed } from '../catalogue.ts'
import { wordsOf } from '../patterns.ts'
import { PLAIN_PYTHON } from '../programs/table.ts'

const MAX_LENGTH = 20_000
const LITERAL =
  /#.*|(?<!\w)([A-Za-z]{1,2})?("""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*')/g
const OPEN = /\bopen\(\s*§(\d+)\s*(?:,\s*§(\d+)\s*)?(?:,\s*encoding\s*=\s*§\d+\s*)?\)/g
const IMPORT = /\bfrom\s+([\w.]+)\s+import\s+([\w, ]+)(?=;|$)|\bimport\s+([\w., ]+)(?=;|$)/gm

const namesOf = indexed((lists: typeof PLAIN_PYTHON) => ({
  modules: new Set(wordsOf(lists.modules)),
  members: new Set(wordsOf(lists.members)),
  forbidden: new Set(wordsOf(lists.forbidden)),
}))

export interface FileUse {
  action: 'read' | 'write' | 'edit'
  path: string
}

/**
 * The files that Python code opens, provided that it is plain: it imports only harmless modules, uses only their
 * harmless members, and names each file outright. Any other code gives `undefined`.
 */
export function filesOfPlainPython(source: string): FileUse[] | undefined {
  if (source.length > MAX_LENGTH || /coding[:=]\s*(?!utf-8)[\w]|\r/.test(source)) return undefined
  const strings: string[] = []
  let code = source.replace(LITERAL, (_, prefix = '', literal?: string) => {
    if (!literal) return ''
    strings.push(prefix || literal.includes('\\') ? '' : literal.slice(1, -1))
    return `§${strings.length - 1}${/[ft]/i.test(prefix) ? expressionsOf(literal) : ''}`
  })

  const files: FileUse[] = []
  code = code.replace(OPEN, (call, pathAt: string, modeAt?: string) => {
    const path = strings[Number(pathAt)]
    const mode = modeAt === undefined ? 'r' : strings[Number(modeAt)]
    if (!path || !mode || /["']/.test(path + mode)) return call
    const wasRead = files.some((file) => file.path === path && file.action === 'read')
    files.push({ path, action: /^r[bt]?$/.test(mode) ? 'read' : wasRead || !mode.includes('w') ? 'edit' : 'write' })
    return '§'
  })

  const { modules, members, forbidden } = namesOf(PLAIN_PYTHON)
  const listed = (names: string): string[] => names.split(',').map((name) => name.trim().split(' as ')[0] ?? '')
  code = code.replace(IMPORT, (statement, from?: string, names = '', whole = '') => {
    const isHarmless = from
      ? modules.has(from) && listed(names).every((name) => members.has(name))
      : listed(whole).every((name) => modules.has(name))
    return isHarmless ? '' : statement
  })

  // Python folds look-alike letters in names, and a quote that is left was misread.
  if (/[^\s -~§]|["'\\]|__/.test(code)) return undefined
  const isPlain = [...code.matchAll(/(\.\s*)?([A-Za-z_]\w*)/g)].every(([, dot, name = '']) =>
    dot ? members.has(name) : !forbidden.has(name),
  )
  return isPlain ? files : undefined
}

/** The code inside an f-string. Braces that are nested or left open come back as a quote, which is refused. */
function expressionsOf(literal: string): string {
  const expressions: string[] = []
  const rest = literal.replace(/\{\{|\{([^{}]*)\}/g, (_, expression?: string) => {
    const inner = expression
      ?.replace(/(?<!\w)(?:"[^"]*"|'[^']*')/g, '§')
      .replace(/(?:![rs])?:[-<>^ ,\d.]*[sdfe%]?$/, '')
    if (inner) expressions.push(inner)
    return ''
  })
  return rest.includes('{') ? '"' : `(${expressions.join(',')})`
}
