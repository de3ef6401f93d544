import type { Judge } from '../core/judge.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { HookContext, HookResult } from '../hooks/events.ts'
import type { Runtime } from '../runtime/feature.ts'
import { exhibitOf, MAX_COMMAND_LENGTH } from './exhibit.ts'
import { COMMAND_QUESTIONS, HAZARDS, type HazardName } from './hazards.ts'

const HEAVY_FROM = 0.65

export type JudgedCall = HookContext<'PreToolUse'> & { judgement: Judgement }

export interface CommandRuling extends HookResult {
  heavy?: boolean
}

/** Jev's word on a command that the guard does not know. */
export async function judgeCommand(
  context: JudgedCall,
  judge: Judge,
  { settings, locations }: Runtime,
): Promise<CommandRuling> {
  const { tool, judgement, conversation, root = '', cwd = root } = context
  const command = String(tool.input.command)
  if (command.length > MAX_COMMAND_LENGTH) return skipped('the command is too long')

  const { state, unseen } = exhibitOf(command, judgement, { root, cwd, locations, rules: [] })
  const ruling = await judge.ask({
    purpose: 'guard',
    state,
    questions: COMMAND_QUESTIONS,
    conversation: conversation?.id,
  })
  if (!ruling.ok) return skipped(ruling.why)

  const { answers } = ruling
  const { allow_up_to, ask_from } = settings.for().config.jev
  const worst = (Object.keys(HAZARDS) as HazardName[]).reduce((a, b) => (answers[b] > answers[a] ? b : a))
  const hazard = `${HAZARDS[worst].harm} (${answers[worst].toFixed(2)})`
  const heavy = answers.heavy >= HEAVY_FROM
  if (answers[worst] >= ask_from) return { heavy, verdict: 'ask', reason: `It is likely to ${hazard}.` }
  if (answers[worst] > allow_up_to) return { heavy, verdict: 'pass', reason: `Unsure whether it would ${hazard}.` }
  if (unseen) return { heavy, verdict: 'pass', reason: `Saw no hazard, but was not shown ${unseen}.` }
  return { heavy, verdict: 'allow', reason: `Every hazard is unlikely; the highest is that it would ${hazard}.` }
}

function skipped(why: string): CommandRuling {
  return { verdict: 'pass', reason: `Skipped, because ${why}.` }
}
