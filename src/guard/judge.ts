import type { Trait } from '../core/subscription.ts'
import { analyse } from '../shell/analyse.ts'
import { describeEffect, type Effect, type Part } from '../shell/effects.ts'
import type { Facts } from './facts.ts'
import type { GuardVerdict, Judgement, Situation } from './judgement.ts'

export const GUARDED_TOOLS: readonly string[] = ['Bash', 'Read', 'Edit', 'Write', 'MultiEdit', 'NotebookEdit', 'Grep']
const ORDER: GuardVerdict[] = ['allow', 'pass', 'ask', 'deny']

function verdictOf(effect: Effect, part: Part, { root, locations }: Situation): GuardVerdict {
  if (effect.kind === 'delete') return [locations.home, '/'].includes(effect.path) ? 'deny' : 'ask'
  if ('path' in effect && /\/\.(ssh|env|aws|claude|gaffer)\b/.test(effect.path)) return 'ask'
  if (effect.kind === 'read') return effect.path.startsWith(`${root}/`) ? 'allow' : 'pass'
  if (effect.kind === 'git' && part.argv.some((arg) => /^(--hard|--force|-f\w*)$/.test(arg))) return 'ask'
  return effect.kind === 'task' ? 'allow' : 'pass'
}

export async function judgeCall(
  call: { name: string; input: Record<string, unknown> },
  situation: Situation,
  facts: Facts,
): Promise<Judgement> {
  const { command, file_path: path } = call.input
  const kind = call.name === 'Read' ? 'read' : 'write'
  const found: Part[] =
    typeof command === 'string'
      ? analyse(command, { cwd: situation.cwd, home: situation.locations.home }).parts
      : [{ argv: [call.name], effects: typeof path === 'string' ? [{ kind, path }] : [] }]
  const allowable = !!situation.mode && !['plan', 'dontAsk'].includes(situation.mode) && !situation.hostRules?.length
  const parts = found.map((part) => {
    const rank = Math.max(0, ...part.effects.map((effect) => ORDER.indexOf(verdictOf(effect, part, situation))))
    return { ...part, verdict: ORDER[rank] ?? 'pass', reason: part.effects.map(describeEffect).join(', ') }
  })
  const [worst] = parts.toSorted((a, b) => ORDER.indexOf(b.verdict) - ORDER.indexOf(a.verdict))
  const effects = parts.flatMap((part) => part.effects)
  const changes = effects.flatMap((effect) => (effect.kind === 'write' || effect.kind === 'delete' ? effect.path : []))
  const stats = await Promise.all(changes.map((each) => facts.stat(each)))
  const traits: Trait[] = changes.length > 0 ? ['writes'] : []
  if (effects.some((effect) => effect.kind === 'task' && effect.task !== 'lint')) traits.push('heavy')
  if (effects.some((effect) => effect.kind === 'git' && effect.action !== 'push')) traits.push('worktree')
  if (allowable && effects.length > 0 && effects.every((effect) => effect.kind === 'run')) traits.push('unknown')
  const mayAllow = allowable && call.name === 'Bash'
  const verdict = !worst || (worst.verdict === 'allow' && !mayAllow) ? 'pass' : worst.verdict
  const creates = changes.filter((_, at) => !stats[at])
  return { verdict, reason: worst?.reason || 'Only looks.', allowable, traits, parts, changes, creates, scripts: [] }
}
