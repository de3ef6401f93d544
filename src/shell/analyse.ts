import { type ParsedScript, parse } from 'unbash'
import type { Effect, Part } from './effects.ts'
import { invoke } from './invoke.ts'
import { deeper, type Engine, type Frame, Line, type Step, TooComplex, type Where } from './line.ts'
import { DOWNLOADED, GUESS, isMarked, isPattern, isUnknown, shown, TOKEN, UNKNOWN } from './marks.ts'
import { folded } from './paths.ts'
import { after, either, type Outcome, type Scope, withArguments } from './scope.ts'
import { walk, walkList } from './walk.ts'

export const MAX_COMMAND_LENGTH = 200_000
const PARSE_COST = 4
const MAX_RECOVERIES = 3

const ENGINE: Engine = { tree: walkTree, code: walkCode, body: walk, program: invoke }

/** What a command line would do, part by part. It runs nothing and reads nothing. */
export function analyse(command: string, where: Where): { parts: Part[] } {
  return { parts: trace(command, where).steps.filter(isWorthShowing).map(toPart) }
}

/** The analysis as the guard needs it: with marks, wrappers, and the files that it would like to see. */
export function trace(command: string, where: Where): Line {
  const line = new Line(where, ENGINE)
  const frame: Frame = { line, depth: 0 }
  const scope: Scope = { folders: [where.cwd], variables: new Map() }
  try {
    if (command.length > MAX_COMMAND_LENGTH) throw new TooComplex(`is longer than ${MAX_COMMAND_LENGTH} characters`)
    if (isMarked(command) || command.includes('\0')) line.obscure(frame, 'holds characters that no command needs')
    const end = after(walkCode(command, scope, frame)) ?? scope
    for (const code of line.traps.splice(0)) walkCode(code, end, frame)
    // A function that the line never calls may still be called by the shell, or by a child.
    for (const definition of [...line.functions.values()].flat()) {
      if (!line.called.has(definition)) walk(definition.body, withArguments(end), frame)
    }
  } catch (error) {
    line.giveUp(error instanceof TooComplex ? error.message : 'could not be analysed')
  }
  return line
}

function walkTree(script: ParsedScript | undefined, scope: Scope, frame: Frame): Outcome {
  if (!script || script.errors?.length) {
    frame.line.obscure(frame, `does not parse (${script?.errors?.[0]?.message ?? 'nested too deeply'})`)
  }
  return script ? walkList(script.commands, scope, frame) : either(scope, UNKNOWN)
}

function walkCode(text: string, scope: Scope, frame: Frame, recoveries = 0): Outcome {
  const { line } = frame
  line.spend(text.length * PARSE_COST)
  if (text.includes(DOWNLOADED)) {
    line.begin([], frame, [{ kind: 'concern', concern: 'run-download', action: 'the shell' }])
  } else if (isUnknown(text) || isPattern(text.replaceAll(TOKEN, '')) || text.includes(GUESS)) {
    line.obscure(frame, 'runs text that is known only at run time', true)
  }
  const script = parse(text)
  const outcome = walkTree(script, scope, frame)
  // The parser stops at a stray token. Another shell may not, so the rest is judged too.
  const stray = script.errors?.find((error) => error.message.startsWith('unexpected token'))
  if (stray && recoveries < MAX_RECOVERIES && stray.pos >= (script.commands.at(-1)?.end ?? 0)) {
    walkCode(text.slice(stray.pos).replace(/^(?:[&|;()]+|\S+)/, ''), scope, deeper(frame), recoveries + 1)
  }
  return outcome
}

export function isWorthShowing(step: Step): boolean {
  return step.effects.length > 0 || (step.argv.length > 0 && !step.isWrapper)
}

export function toPart({ argv, effects }: Step): Part {
  return { argv: argv.map(shown), effects: effects.map(withoutMarks) }
}

export function withoutMarks(effect: Effect): Effect {
  if (effect.kind === 'read' && effect.shows) effect = { ...effect, shows: undefined }
  if ('path' in effect) effect = { ...effect, path: folded(effect.path) }
  if ('folder' in effect && effect.folder) {
    effect = { ...effect, folder: isUnknown(effect.folder) ? undefined : folded(effect.folder) }
  }
  const json = JSON.stringify(effect)
  return isMarked(json) ? JSON.parse(shown(json)) : effect
}
