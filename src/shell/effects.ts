export type TaskKind = 'build' | 'test' | 'lint' | 'format' | 'install' | 'serve'

/** One thing that a command would do. A path is absolute where it could be established. */
export type Effect =
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string }
  | { kind: 'delete'; path: string }
  | { kind: 'task'; task: TaskKind }
  | { kind: 'run'; program: string }
  | { kind: 'network'; host?: string }
  | { kind: 'git'; action: string }
  | { kind: 'service'; action: string }
  | { kind: 'unknown'; why: string }

/** One simple command of a line, wherever it was nested. */
export interface Part {
  /** The program and its arguments, with wrappers taken off. */
  argv: string[]
  effects: Effect[]
}
