import type { Function as FunctionNode, ParsedScript } from 'unbash'
import type { Effect, Part } from './effects.ts'
import { GUESS, isPattern, matches, UNKNOWN } from './marks.ts'
import { baseName, folded } from './paths.ts'
import type { Outcome, Scope } from './scope.ts'

export interface Where {
  cwd: string
  home: string
  /** The project's folder, where the search for its scripts ends. */
  root?: string
  /** The files that have been read so far; `undefined` for one that isn't there. */
  files?: ReadonlyMap<string, string | undefined>
}

/** What a command inherits from whatever runs it. */
export interface Frame {
  line: Line
  depth: number
  /** Its standard input, with marks; absent when nothing is piped in. */
  input?: string
  /** What it prints goes to another command, and not to the agent. */
  captured?: boolean
  /** It runs in a container or on another machine, so its paths are not ours. */
  remote?: boolean
  /** It comes from a file: the body of a conventional `task`, or some other `script`. */
  origin?: 'task' | 'script'
  /** It runs in a loop or in the background, so later steps may come before it. */
  unordered?: boolean
  /** What it prints is added to a file. */
  appends?: boolean
  /** It comes after `&&`. */
  followsSuccess?: boolean
  /** The functions and project scripts that are running. */
  callers?: readonly string[]
  /** Collects the states in which `break`, `continue` and `return` leave. */
  escapes?: Scope[]
}

/** A part whose text still has its marks. */
export interface Step extends Part {
  frame: Frame
  /** The words that name its subcommand. */
  words?: readonly string[]
  /** It only passes control to the steps that follow it. */
  isWrapper?: boolean
  /** The files that its redirects write, but that its standard output doesn't reach. */
  sideFiles?: string[]
}

/** The ways into the analyser. Its stages call each other in a circle, and reach back through this. */
export interface Engine {
  tree(script: ParsedScript | undefined, scope: Scope, frame: Frame): Outcome
  code(text: string, scope: Scope, frame: Frame): Outcome
  body(node: FunctionNode['body'], scope: Scope, frame: Frame): Outcome
  program(step: Step, scope: Scope): string
}

export class TooComplex extends Error {}

/** In characters looked at. It bounds the time that loops, functions and expansions can multiply. */
const BUDGET = 4_000_000
const STEP_COST = 100
const MAX_DEPTH = 40

/** All that is gathered while one command line is analysed. */
export class Line {
  readonly steps: Step[] = []
  /** Files that the analysis would be better for. */
  readonly wanted = new Set<string>()
  /** What the line itself has written, by path. */
  readonly written = new Map<string, string>()
  /** `NAME=value`, for the variables of the scripts and tasks that it runs. */
  readonly assigned = new Set<string>()
  readonly functions = new Map<string, FunctionNode[]>()
  readonly called = new Set<FunctionNode>()
  /** Code that runs as the shell exits. */
  readonly traps: string[] = []
  /** Whether a search for files has run that, unlike fd or git, takes in what git ignores. */
  listsIgnored = false
  /** Whether the shell has been told to print each command, with its variables filled in. */
  isTracing = false
  /** Whether a `.gitignore` has been deleted or replaced. */
  hasDroppedIgnores = false
  private spent = 0

  constructor(
    readonly where: Where,
    readonly engine: Engine,
  ) {}

  spend(cost: number): void {
    this.spent += cost
    if (this.spent > BUDGET) throw new TooComplex('is too complex to judge')
  }

  begin(argv: string[], frame: Frame, effects: Effect[] = []): Step {
    this.spend(STEP_COST)
    const step = { argv, effects, frame }
    this.steps.push(step)
    return step
  }

  /** Notes something that no command of its own stands for, and that hides what would run. */
  obscure(frame: Frame, why: string, computed = false): void {
    this.begin([], frame, [{ kind: 'unknown', why, computed }])
  }

  /** The project's folder, or else the one where the line starts. */
  get root(): string {
    return this.where.root ?? this.where.cwd
  }

  /** The effects of the last few steps, the present one among them. */
  recentEffects(steps: number): Effect[] {
    return this.steps.slice(-steps).flatMap((step) => step.effects)
  }

  /** Notes that the analysis ends here, short of the whole line. */
  giveUp(why: string): void {
    this.steps.push({ argv: [], effects: [{ kind: 'unknown', why }], frame: { line: this, depth: 0 } })
  }

  /** Whether git has put other files in the work tree by now. */
  hasSwitchedFiles(): boolean {
    this.spend(this.steps.length)
    return this.steps.some(({ effects }) =>
      effects.some((effect) => effect.kind === 'git' && effect.access === 'edits'),
    )
  }

  /** A file's text. One that hasn't been read yet counts as missing, and is asked for. */
  file(path: string): string | undefined {
    this.spend(this.written.size)
    for (const written of this.written.keys()) if (mayCover(written, path)) return UNKNOWN
    if (!this.where.files?.has(path)) this.wanted.add(path)
    return this.where.files?.get(path)
  }

  /** The names of the folders in a folder. They are asked for like a file, by a path that ends in a slash. */
  foldersIn(folder: string): string[] {
    return this.file(`${folder}/`)?.split('/').filter(Boolean) ?? []
  }
}

function mayCover(written: string, path: string): boolean {
  return isPattern(written)
    ? matches(baseName(written), baseName(path))
    : folded(written.replaceAll(GUESS, '')) === path
}

export function deeper(frame: Frame, changes?: Partial<Frame>): Frame {
  if (frame.depth >= MAX_DEPTH) throw new TooComplex('is nested too deeply to judge')
  return { ...frame, ...changes, depth: frame.depth + 1 }
}
