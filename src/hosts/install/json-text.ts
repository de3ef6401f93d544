import { createScanner, type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'

// The library's own `modify` lays out the neighbouring lines afresh. These edits touch no character of the user's.

const DEFAULT_INDENT = '  '

/** Throws, with the line, unless `text` is a JSON object. Comments are let through. */
export function parseObject(text: string): Node {
  const errors: ParseError[] = []
  const tree = parseTree(text, errors)
  const [error] = errors
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(error.error)})`)
  }
  if (tree?.type !== 'object') throw new Error('it holds no JSON object')
  return tree
}

/** Of a key that is written twice it finds the last, as the hosts do. The library's own search finds the first. */
export function nodeAt(tree: Node, path: JSONPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined
    const members = node?.type === 'object' ? node.children : []
    return members?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1]
  }, tree)
}

/** Sets a key or an index of a container that exists. A new one goes last. */
export function setValue(text: string, path: JSONPath, value: unknown): string {
  const tree = parseObject(text)
  const old = nodeAt(tree, path)
  if (old) return splice(text, old.offset, endOf(old), layOut(text, value, indentAt(text, old.offset)))

  const parent = nodeAt(tree, path.slice(0, -1)) as Node
  const label = parent.type === 'object' ? `${JSON.stringify(path.at(-1))}: ` : ''
  const last = parent.children?.at(-1)
  const outer = indentAt(text, parent.offset)
  const inner = outer + indentUnit(text)
  const eol = lineEnding(text)
  const member = `${eol}${inner}${label}${layOut(text, value, inner)}`
  if (last) return splice(text, endOf(last), endOf(last), `,${member}`)
  const isOpen = text.slice(parent.offset, endOf(parent)).includes('\n')
  return splice(text, parent.offset + 1, parent.offset + 1, isOpen ? member : `${member}${eol}${outer}`)
}

/** Takes out a member with its comma: the reverse of `setValue`. */
export function removeValue(text: string, path: JSONPath): string {
  const value = nodeAt(parseObject(text), path)
  if (!value) return text
  const member = value.parent?.type === 'property' ? value.parent : value
  const parent = member.parent as Node
  const siblings = parent.children ?? []
  const start = text.slice(0, member.offset).search(/(\r?\n)?[ \t]*$/)
  const without = splice(text, start, endOf(member), '')
  const previous = siblings[siblings.indexOf(member) - 1]
  if (previous) return withoutComma(without, endOf(previous))
  if (siblings.length > 1) return withoutComma(without, start)
  const closing = endOf(parent) - 1 - (text.length - without.length)
  const isBlank = without.slice(parent.offset + 1, closing).trim() === ''
  return isBlank ? splice(without, parent.offset + 1, closing, '') : without
}

function withoutComma(text: string, from: number): string {
  const scanner = createScanner(text, true)
  scanner.setPosition(from)
  scanner.scan()
  return splice(text, scanner.getTokenOffset(), scanner.getPosition(), '')
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnding(text) + indent)
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? DEFAULT_INDENT
}

export function lineEnding(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}

function endOf({ offset, length }: Node): number {
  return offset + length
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end)
}
