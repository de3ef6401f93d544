export type TaskKind = 'build' | 'test' | 'lint' | 'format' | 'install' | 'serve'

/** One thing that a command would do. A path is absolute where it could be established. */
export type Effect =
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string }
  | { kind: 'delete'; path: string }
  | { kind: 'task'; task: TaskKind }
  | { kind: 'run'; program: string }
  | { kind: 'network'; host?: string }
  /** `action` is the subcommand, and `folder` is where it acts, when that is known. */
  | { kind: 'git'; action: string; folder?: string }
  | { kind: 'service'; action: string }
  | { kind: 'unknown'; why: string }

/** One simple command of a line, wherever it was nested. */
export interface Part {
  /** The program and its arguments, with wrappers taken off. */
  argv: string[]
  effects: Effect[]
}

export function describeEffect(effect: Effect): string {
  if ('path' in effect) return `${effect.kind}s ${effect.path}`
  if ('action' in effect) return `${effect.kind} ${effect.action}`
  if (effect.kind === 'task') return `${effect.task} task`
  if (effect.kind === 'run') return `runs ${effect.program}`
  return effect.kind === 'network' ? `reaches ${effect.host ?? 'the network'}` : effect.why
}
