import { type ParserOptions, type ParserPlugin, parse } from '@babel/parser'

export const SOURCE_FILE = /\.[cm]?[jt]sx?$/

/** `type` imports are erased and `lazy` ones run later, so only `eager` ones make a cycle. */
export type Import = [specifier: string, line: number, how: 'eager' | 'lazy' | 'type']

/** The little that is needed of Babel's nodes. */
interface Node {
  type: string
  loc: { start: { line: number } }
  name?: string
  value?: unknown
  importKind?: string
  exportKind?: string
  source?: Node | null
  callee?: Node
  moduleReference?: { expression?: Node }
  argument?: Node
  arguments?: Node[]
  specifiers?: Node[]
}

const FORGIVING: ParserOptions = {
  sourceType: 'unambiguous',
  errorRecovery: true,
  attachComment: false,
  createImportExpressions: true,
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
}
const MAY_CALL = /\b(?:import|require)\s*\(/
/** To the end of a line that may hold a declaration's source. */
const MAY_DECLARE = /\b(?:import|from)\s*['"/].*/g
const RUNS_LATER = /Function|Method$/

/** A file's imports, or `null` when they do not parse. */
export function importsOf(text: string, path: string): Import[] | null {
  if (MAY_CALL.test(text)) return parseImports(text, path, true)
  // Declarations mostly stand at the top, and parsing the rest of the file would take ten times as long.
  const last = [...text.matchAll(MAY_DECLARE)].at(-1)
  if (!last) return []
  return parseImports(text.slice(0, last.index + last[0].length), path, false) ?? parseImports(text, path, true)
}

function parseImports(text: string, path: string, deep: boolean): Import[] | null {
  try {
    const { body } = parse(text, { ...FORGIVING, plugins: pluginsFor(path) }).program
    const found: Import[] = []
    for (const statement of body) collect(statement as unknown as Node, found, deep, false)
    return /\.d\.[cm]?ts$/.test(path) ? found.map(([specifier, line]) => [specifier, line, 'type']) : found
  } catch {
    return null
  }
}

function pluginsFor(path: string): ParserPlugin[] {
  const shared: ParserPlugin[] = ['decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert']
  if (/\.[cm]?ts$/.test(path)) return [...shared, 'typescript']
  return [...shared, 'jsx', path.endsWith('.tsx') ? 'typescript' : 'flow']
}

function collect(node: Node, found: Import[], deep: boolean, inFunction: boolean): void {
  const source = sourceOf(node)
  if (source?.type === 'StringLiteral')
    found.push([String(source.value), source.loc.start.line, howOf(node, inFunction)])
  if (!deep) return
  const later = inFunction || RUNS_LATER.test(node.type)
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === 'string') collect(child, found, deep, later)
  }
}

function sourceOf(node: Node): Node | null | undefined {
  if (node.type === 'CallExpression') return node.callee?.name === 'require' ? node.arguments?.[0] : undefined
  if (node.type === 'TSImportEqualsDeclaration') return node.moduleReference?.expression
  return node.type === 'TSImportType' ? node.argument : node.source
}

function howOf(node: Node, inFunction: boolean): Import[2] {
  const isType = ({ importKind, exportKind }: Node): boolean => (importKind ?? exportKind) === 'type'
  const onlyTypes = node.specifiers?.length && node.specifiers.every(isType)
  if (node.type === 'TSImportType' || isType(node) || onlyTypes) return 'type'
  return inFunction || node.type === 'ImportExpression' ? 'lazy' : 'eager'
}
