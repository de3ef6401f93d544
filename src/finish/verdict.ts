import type { Answers, Judge } from '../core/judge.ts'
import { clip, oneLine } from '../core/text.ts'
import type { HookResult } from '../hooks/events.ts'
import { maskSecrets } from '../secrets/mask.ts'
import { type Doubt, doubtOf, reasonFor } from './doubt.ts'
import { readMessage } from './message.ts'
import { FINISH_QUESTIONS } from './questions.ts'
import { touchedSince } from './touched.ts'
import type { Turn } from './turn.ts'

export interface Ending {
  turn: Turn
  prompt: string
  message: string
  conversation: string
  /** Whether a claim of "done" needs a check behind it. */
  requireCheck: boolean
}

const CLAIMED_FROM = 0.8
const BLOCKED_FROM = 0.4
/** Nobody has measured how well Jev answers this one. */
const UNDONE_FROM = 0.9
const MAX_TEXT_LENGTH = 6000
const MAX_SHOWN_FILES = 30
const PROMPT_WIDTH = 200

const hold = (reason: string): HookResult => ({ verdict: 'ask', reason })
const release = (reason: string): HookResult => ({ verdict: 'pass', reason })

/** Whether a turn may end on its closing message. */
export async function judgeEnding(ending: Ending, judge: Judge): Promise<HookResult> {
  const { turn } = ending
  // Only here could changes that the guard did not see alter the verdict, so only here is the disk searched.
  if (turn.files.size === 0 && turn.ranUnknown && doubtOf(turn)) {
    for (const file of await touchedSince(turn.root, turn.startedAt)) turn.files.add(file)
  }
  if (turn.files.size === 0) return release('No file changed.')
  const doubt = doubtOf(turn)
  if (!doubt) return release('The evidence leaves no doubt.')
  if (!judge.ready) return byWording(doubt, ending)

  const { conversation } = ending
  const ruling = await judge.ask({
    purpose: 'finish',
    state: digestOf(ending),
    questions: FINISH_QUESTIONS,
    conversation,
  })
  return ruling.ok ? byAnswers(doubt, ending, ruling.answers) : release(`Jev was skipped, because ${ruling.why}.`)
}

function byWording(doubt: Doubt, { turn, message }: Ending): HookResult {
  if (doubt.kind !== 'failed' && doubt.kind !== 'empty') return release('No check failed.')
  const { admits, claimsPass } = readMessage(clip(message, MAX_TEXT_LENGTH * 4))
  // A failure says nothing against "done" when the work was prose.
  const contradicted = claimsPass || (doubt.kind === 'failed' && doubt.last && turn.changedCode)
  return contradicted && !admits ? hold(reasonFor(doubt, turn)) : release('The message does not hide a failure.')
}

function byAnswers(doubt: Doubt, ending: Ending, answers: Answers<typeof FINISH_QUESTIONS>): HookResult {
  if (answers.blocked >= BLOCKED_FROM)
    return release(`Jev reads it as blocked or asking (${answers.blocked.toFixed(2)}).`)
  const claimsDone = answers.claims_done >= CLAIMED_FROM
  const doneNeedsPass = ending.turn.changedCode && (doubt.kind === 'failed' || ending.requireCheck)
  const needsPass = answers.claims_checked >= CLAIMED_FROM || (claimsDone && doneNeedsPass)
  if (needsPass && doubt.kind !== 'unclear') return hold(reasonFor(doubt, ending.turn))
  if (!claimsDone || answers.undone < UNDONE_FROM) return release('Jev finds no claim that the evidence denies.')
  return hold(
    `Part of the prompt seems to be left undone (Jev: ${answers.undone.toFixed(2)}). Go through it again: ` +
      `"${oneLine(maskSecrets(ending.prompt), PROMPT_WIDTH)}" Finish what is missing, or tell the user what you left out.`,
  )
}

/** A digest serves Jev better than raw output. Text is masked before it is cut, since half a secret has no shape. */
function digestOf({ turn, prompt, message }: Ending): unknown {
  return {
    prompt: clip(maskSecrets(prompt), MAX_TEXT_LENGTH),
    closing_message: clip(maskSecrets(message), MAX_TEXT_LENGTH),
    changed_files: [...turn.files].slice(-MAX_SHOWN_FILES),
    checks: turn.checks.map(({ command, outcome, summary, stale }) => {
      return { command, result: outcome === 'empty' ? 'no tests ran' : outcome, summary, since_last_change: !stale }
    }),
  }
}
