import type { Concern } from './concerns.ts'
import type { Effect } from './effects.ts'
import { deeper, type Frame, type Step } from './line.ts'
import { derivedFrom, shown } from './marks.ts'
import type { Arguments } from './options.ts'
import { absolute } from './paths.ts'
import type { Scope } from './scope.ts'

/** One run of a known program, in one folder. */
export interface Call extends Arguments {
  name: string
  args: readonly string[]
  step: Step
  frame: Frame
  scope: Scope
  cwd: string
  /** What it prints, with marks, once that is known. */
  output?: string
}

/** Code for a program that data alone can't describe. */
export type Special = (call: Call) => void

export const titleOf = (call: Call): string => [call.name, ...call.words].join(' ')
export const pathOf = (call: Call, operand: string): string => absolute(operand, call.cwd)

export function emit(call: Call, effect: Effect): void {
  call.step.effects.push(effect)
}

export function raise(call: Call, concern: Concern): void {
  emit(call, { kind: 'concern', concern, action: titleOf(call) })
}

export function obscure(call: Call, why: string, computed = true): void {
  emit(call, { kind: 'unknown', why: shown(why), computed })
}

/** The state that a child process starts in. It has only the exported variables, and which those are isn't tracked. */
export function childScope(call: Call): Scope {
  const inherited = [...call.scope.variables].filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
  return { folders: [call.cwd], variables: new Map(inherited.map(([name, value]) => [name, derivedFrom(value)])) }
}

/** Analyses a command that this one runs directly, and gives what it prints. */
export function runProgram(call: Call, argv: string[], changes?: Partial<Frame>): string {
  const { line } = call.frame
  line.spend(argv.length)
  const step = line.begin(argv, deeper(call.frame, changes))
  return line.engine.program(step, { folders: [call.cwd], variables: call.scope.variables })
}

/** Analyses code that this command hands to a new shell, and gives what it prints. */
export function runShell(call: Call, code: string, changes?: Partial<Frame>, scope = childScope(call)): string {
  const { line } = call.frame
  const outerTraps = line.traps.length
  const frame = deeper(call.frame, { escapes: undefined, ...changes })
  const outcome = line.engine.code(code, scope, frame)
  for (const trap of line.traps.splice(outerTraps)) line.engine.code(trap, outcome.ok ?? scope, frame)
  return outcome.output
}

/** Text that a shell reads back as this one word. */
export const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`
