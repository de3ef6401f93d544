import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash'
import type { Effect, Part, TaskKind } from './effects.ts'
import { PROGRAMS } from './programs/table.ts'

const MAX_LENGTH = 100_000

export function analyse(command: string, where: { cwd: string; home: string }): { parts: Part[] } {
  const unparsed: Part = { argv: [], effects: [{ kind: 'unknown', why: 'does not parse' }] }
  if (command.length > MAX_LENGTH) return { parts: [unparsed] }
  const parts: Part[] = []
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Script' && node.errors?.length) parts.push(unparsed)
    if (node.type === 'Command') parts.push(partOf(node, where))
    forEachChild(node, visit)
  }
  visit(parse(command))
  return { parts }
}

function partOf(node: Command, where: { cwd: string; home: string }): Part {
  const argv = [node.name?.value ?? '', ...node.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))]
  const absolute = (text: string): string => {
    const path = text.replace(/^(~|\$HOME)/, where.home)
    return path.startsWith('/') ? path : `${where.cwd}/${path}`
  }
  const [program = '', action = ''] = argv
  const does = PROGRAMS[`${program} ${action}`] ?? PROGRAMS[program]
  const effects: Effect[] = []
  if (does === 'read' || does === 'write' || does === 'delete') {
    for (const arg of argv.slice(1)) if (!arg.startsWith('-')) effects.push({ kind: does, path: absolute(arg) })
  } else if (does === 'git') effects.push({ kind: 'git', action, folder: where.cwd })
  else if (typeof does !== 'string') effects.push({ kind: 'run', program })
  else if (does !== 'harmless') effects.push({ kind: 'task', task: does as TaskKind })
  for (const redirect of node.redirects) {
    if (redirect.type === 'Redirect' && redirect.target && ['>', '>>'].includes(redirect.operator)) {
      effects.push({ kind: 'write', path: absolute(redirect.target.value) })
    }
  }
  return { argv, effects }
}
