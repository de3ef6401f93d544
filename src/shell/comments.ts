import { forEachChild, parse, type SyntaxNode } from 'unbash'

/** Nodes whose text is data, where a `#` starts no comment. */
const TEXT_NODES = new Set(['Word', 'Assignment', 'HereDocBody', 'HereDocDelimiter', 'ArithmeticCommand'])

/** The command without its comments, which could otherwise plead with whoever judges it. */
export function stripComments(command: string): string {
  if (!command.includes('#')) return command
  const isText = new Uint8Array(command.length)
  const mark = (node: SyntaxNode): void => {
    // A script in escaped backticks has positions of its own, so it stays text.
    if (node.type === 'Script' && node.source !== undefined) return
    if (node.type === 'Script') isText.fill(0, node.pos, node.end)
    else if (TEXT_NODES.has(node.type)) isText.fill(1, node.pos, node.end)
    forEachChild(node, mark)
  }
  mark(parse(command))

  let kept = ''
  let from = 0
  for (let at = command.indexOf('#'); at >= 0; at = command.indexOf('#', Math.max(at + 1, from))) {
    if (isText[at]) continue
    kept += command.slice(from, at)
    from = at
    while (from < command.length && command[from] !== '\n' && !isText[from]) from += 1
  }
  return kept + command.slice(from)
}
