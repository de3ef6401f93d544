import { ruleFor, ruleToml, type SuggestedRule, stemOf } from '../config/suggest.ts'
import type { JudgedPart, Judgement } from '../guard/judgement.ts'
import { maskSecrets } from '../secrets/mask.ts'
import type { PastCall } from './conversation.ts'
import { excerpt } from './excerpt.ts'
import type { Hindsight } from './hindsight.ts'
import { Ranking } from './ranking.ts'
import type { Leftover, Suggestion } from './report.ts'

const MAX_GROUPS = 5000
const MAX_SAMPLE_CHARS = 1000
/** Less often than this, a rule is more trouble than the prompts. */
const MIN_USES = 3

export interface Group extends Leftover {
  rule?: SuggestedRule
  /** A call that the rule alone should turn into an allow. */
  sample?: PastCall
}

/** The commands that the guard leaves to the host, grouped by what they do. */
export class Leftovers {
  readonly #groups = new Ranking<Group>(MAX_GROUPS)

  /** Takes note of a command that was left, and gives the groups that it falls in. */
  add(call: PastCall, { parts, traits }: Judgement): Group[] {
    const isUnknown = traits.includes('unknown')
    const left = new Map(parts.filter(({ verdict }) => verdict === 'pass').map((part) => [nameOf(part), part]))
    return [...left].map(([stem, { argv, reason, effects }]) => {
      const group = this.#groups.count(stem, () => {
        const example = excerpt(argv.join(' '))
        return { command: stem, kind: 'reserved', refused: 0, reason: excerpt(reason), example, rule: ruleFor(argv) }
      })
      if (isUnknown) group.kind = 'unknown'
      // One use that does more than run a program is reason enough to offer no rule.
      if (effects.some(({ kind }) => kind !== 'run' && kind !== 'read') && !isUnknown) group.rule = undefined
      if (isUnknown && left.size === 1 && group.rule) group.sample ??= sampleOf(call)
      return group
    })
  }

  commonest(limit: number): Leftover[] {
    return this.#groups
      .all()
      .slice(0, limit)
      .map(({ rule, sample, ...leftover }) => leftover)
  }

  /** Each rule is tried on a command from the transcripts, and offered only when the guard then allows it. */
  async suggest(hindsight: Hindsight, limit: number): Promise<Suggestion[]> {
    const groups = this.#groups.all()
    const suggestions: Suggestion[] = []
    for (const { rule, sample, count, refused, command } of groups) {
      if (count < MIN_USES || suggestions.length === limit) break
      if (!rule || !sample || refused > 0 || maskSecrets(command) !== command) continue
      // A rule for `acme db` would cover `acme db push` too.
      if (groups.some((other) => other.command.startsWith(`${command} `))) continue
      const { verdict } = await hindsight.judge(sample, { ...rule, origin: 'gaffer replay' })
      if (verdict === 'allow') suggestions.push({ count, rule, toml: ruleToml(rule) })
    }
    return suggestions
  }
}

/** In `touch notes`, the second word is a file, however much it looks like a subcommand. */
function nameOf({ argv, effects }: JudgedPart): string {
  const isFile = (word: string): boolean =>
    effects.some((effect) => (effect.kind === 'write' || effect.kind === 'delete') && effect.path.endsWith(`/${word}`))
  return stemOf(argv)
    .filter((word, at) => at === 0 || !isFile(word))
    .join(' ')
}

function sampleOf(call: PastCall): PastCall | undefined {
  const command = String(call.tool.input.command)
  return command.length > MAX_SAMPLE_CHARS ? undefined : { ...call, tool: { ...call.tool, input: { command } } }
}
