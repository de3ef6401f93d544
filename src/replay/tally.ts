import { stemOf } from '../config/suggest.ts'
import type { Judgement } from '../guard/judgement.ts'
import { COMMAND_TOOLS } from '../guard/tools.ts'
import { subjectOf } from '../runtime/answers.ts'
import type { PastCall } from './conversation.ts'
import { excerpt } from './excerpt.ts'
import { type Group, Leftovers } from './leftovers.ts'
import { Ranking } from './ranking.ts'
import { Recent } from './recent.ts'
import type { ReplayReport, Stop } from './report.ts'

const MAX_KINDS = 4000
/** An answer follows its call closely. */
const MAX_OPEN_CALLS = 200

/** Adds up the judgements of a replay. */
export class Tally {
  readonly commands: ReplayReport['commands'] = { total: 0, allowed: 0, stopped: 0, left: 0, withheld: 0 }
  readonly fileCalls: ReplayReport['file_calls'] = { total: 0, stopped: 0 }
  readonly prompts: ReplayReport['prompts'] = { answered: 0, saved: 0, refused_but_allowed: 0 }
  readonly allowed = new Ranking<ReplayReport['allowed'][number]>(MAX_KINDS)
  readonly stops = new Ranking<Stop>(MAX_KINDS)
  readonly leftovers = new Leftovers()
  readonly #open = new Recent<{ isAllowed: boolean; groups: Group[] }>(MAX_OPEN_CALLS)

  add(call: PastCall, judgement: Judgement): void {
    const isCommand = COMMAND_TOOLS.includes(call.tool.name)
    const counts = isCommand ? this.commands : this.fileCalls
    const { verdict, reason } = judgement
    counts.total++
    if (verdict === 'ask' || verdict === 'deny') {
      counts.stopped++
      const { tool, cwd, at } = call
      const stop = { verdict, tool: tool.name, subject: excerpt(subjectOf(tool)), reason: excerpt(reason), cwd, at }
      this.stops.count(`${verdict} ${stop.subject}`, () => stop)
    }
    if (isCommand) this.#addCommand(call, judgement)
  }

  noteAnswer({ id, approved }: { id: string; approved: boolean }): void {
    const call = this.#open.get(id)
    if (!call) return
    this.prompts.answered++
    if (call.isAllowed) this.prompts[approved ? 'saved' : 'refused_but_allowed']++
    if (!approved) for (const group of call.groups) group.refused++
  }

  #addCommand(call: PastCall, judgement: Judgement): void {
    const { verdict, allowable, parts } = judgement
    // What could not be judged at all has no parts, and is not allowable in any mode.
    const isLeft = verdict === 'pass' && (allowable || parts.length === 0)
    if (verdict === 'pass') this.commands[isLeft ? 'left' : 'withheld']++
    if (verdict === 'allow') {
      this.commands.allowed++
      const [command = ''] = stemOf(parts.find(({ argv }) => argv[0] && argv[0] !== 'cd')?.argv ?? ['cd'])
      this.allowed.count(command, () => ({ command }))
    }
    const groups = isLeft ? this.leftovers.add(call, judgement) : []
    this.#open.set(call.tool.id, { isAllowed: verdict === 'allow', groups })
  }
}
