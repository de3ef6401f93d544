import { indexed } from '../catalogue.ts'
import { wordsOf } from '../patterns.ts'
import { PLAIN_PYTHON } from '../programs/table.ts'

const MAX_LENGTH = 20_000
const LITERAL =
  /#.*|(?<!\w)([A-Za-z]{1,2})?("""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*')/g
const BINDING = /^[ \t]*(?:(\w+) *= *(?:Path\((§\d+)\)|(§\d+)) *$|for (\w+) in [[(]([§\d,\s]+)[\])]:)/gm
const OPEN =
  /(?<![.\w])open\(\s*([§\w]+)\s*(?:,\s*(§\d+)\s*)?(?:,\s*(?:encoding|errors|newline)\s*=\s*§\d+\s*){0,3}\)|(?<![.\w])(?:Path\(([§\w]+)\)|(\w+))\.(read|write)_text\b/g
const TAKES_TEXT = /\.(?:read\w*|\w*load\w*)\(|\b(?:list|load)\(|\bfor\b/
/** A call that writes something other than one literal. The bare bracket is that of `write_text`. */
const GIVES_TEXT = /(?:^|\b(?:write\w*|\w*dump\w*|print))\((?!\s*§\d+\s*[,)])/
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
  code = withoutFileUses(code.replace(/^from pathlib import Path$|\bpathlib\.(?=Path\()/gm, ''), strings, files)

  const { modules, members, forbidden } = namesOf(PLAIN_PYTHON)
  const listed = (names: string): string[] => names.split(',').map((name) => name.trim().split(' as ')[0] ?? '')
  code = code.replace(IMPORT, (statement, from?: string, names = '', whole = '') => {
    const isHarmless = from
      ? modules.has(from) && listed(names).every((name) => members.has(name))
      : listed(whole).every((name) => modules.has(name))
    return isHarmless ? '' : statement
  })

  code = code.replace(/\.__name__\b|\b__name__(?= ==)/g, '')
  // Python folds look-alike letters in names, and a quote that is left was misread.
  if (/[^\s -~§]|["'\\]|__/.test(code)) return undefined
  const isPlain = [...code.matchAll(/(\.\s*)?([A-Za-z_]\w*)/g)].every(([, dot, name = '']) =>
    dot ? members.has(name) : !forbidden.has(name),
  )
  return isPlain ? files : undefined
}

/**
 * Takes out each use of a file that is named outright, or by a variable that holds nothing else and is used for
 * nothing else. What is left of `open` and `Path` is then refused.
 */
function withoutFileUses(source: string, strings: readonly string[], files: FileUse[]): string {
  const textsOf = (literals: string): string[] => (literals.match(/\d+/g) ?? []).map((at) => strings[Number(at)] ?? '')
  const used = new Set([...source.matchAll(OPEN)].map(([, opened, , wrapped, named]) => opened ?? wrapped ?? named))
  const bound = new Map<string, string[]>()
  const bindings: { name: string; at: number }[] = []
  const unbound = source.replace(BINDING, (statement, assigned, wrapped, plain, looped, list, at: number) => {
    const name: string = assigned ?? looped
    if (!used.has(name)) return statement
    bound.set(name, [...(bound.get(name) ?? []), ...textsOf(wrapped ?? plain ?? list)])
    bindings.push({ name, at })
    return ' '.repeat(statement.length)
  })
  const code = unbound.replace(OPEN, (use, opened, modeAt, wrapped, named, verb, at: number) => {
    const subject: string = opened ?? wrapped ?? named
    const paths = subject.startsWith('§') ? textsOf(subject) : bound.get(subject)
    const mode: string = verb?.charAt(0) ?? (modeAt ? textsOf(modeAt)[0] : 'r')
    if (!paths?.every((path) => /^[^"']+$/.test(path)) || !/^[rwa][bt+]*$/.test(mode)) return use
    const after = unbound.slice(at + use.length)
    for (const path of paths) {
      // Opening to write empties the file, so its text must be in hand by then.
      const readsInside = new RegExp(`^\\(\\s*[^\\n;]*${subject}\\)?\\.read_text`).test(after)
      const boundAt = bindings.findLast((binding) => binding.name === subject && binding.at < at)?.at
      const isOpened = files.some((file) => file.path === path && file.action === 'read')
      const wasRead = (!!verb && readsInside) || (isOpened && TAKES_TEXT.test(unbound.slice(boundAt, at)))
      const change = (wasRead && GIVES_TEXT.test(after)) || mode.startsWith('a') ? 'edit' : 'write'
      files.push({ path, action: /^r[bt]?$/.test(mode) ? 'read' : change })
    }
    return '§'
  })
  return code.match(/\w+/g)?.some((name) => bound.has(name)) ? 'open' : code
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
