import { act } from '../actions.ts'
import { type Call, childScope, emit, obscure, runShell, titleOf } from '../call.ts'
import { indexed } from '../catalogue.ts'
import { GUESS, isMarked, isPattern, isUnknown, UNKNOWN } from '../marks.ts'
import { child, folded, isWithin, parentOf } from '../paths.ts'
import { namePattern } from '../patterns.ts'
import { TASK_NAMES } from '../programs/table.ts'
import { withArguments } from '../scope.ts'

/** What a project says that one of its tasks does. */
export interface Recipe {
  /** Each is run by a shell of its own. */
  commands: string[]
  folder: string
}

const compile = (table: Record<string, string>): (readonly [string, RegExp])[] =>
  Object.entries(table).map(([action, names]) => [action, namePattern(names)] as const)

const conventionsOf = indexed(({ usual, warnings, promises, hints }: typeof TASK_NAMES) => ({
  usual: compile(usual),
  warnings: compile(warnings),
  promises: compile(promises),
  hints: compile(hints),
}))

/** The action that a task's name promises: `test:unit` tests, and `build-and-deploy` publishes. */
export function promiseOf(name: string): string | undefined {
  // Gradle puts the project's path before the task.
  const words = name
    .replace(/^:.*:/, '')
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
  const { usual, warnings, promises, hints } = conventionsOf(TASK_NAMES)
  const meaningOf = (table: typeof warnings, some: string[]): string | undefined =>
    table.find(([, names]) => some.some((word) => names.test(word)))?.[0]
  const isAllKnown = words.every((word) => meaningOf([...promises, ...hints], [word]))
  const promise = meaningOf(promises, [words[0] ?? '', words.at(-1) ?? ''])
  const plain = meaningOf(usual, [words.join('-')]) ?? meaningOf(warnings, words)
  return plain ?? promise ?? (isAllKnown ? meaningOf(hints, words) : undefined)
}

/** The same, for a name that is conventional enough to be allowed. */
export function conventionOf(name: string): string | undefined {
  const action = promiseOf(name)
  return action && /^(?:build|test|typecheck|lint|format)$/.test(action) ? action : undefined
}

/** The nearest of these files, from the command's folder up to the project's. All are asked for at once. */
export function nearestFile(
  call: Call,
  names: readonly string[],
  climbs = true,
): { folder: string; text: string } | undefined {
  const { line, remote } = call.frame
  if (isPattern(call.cwd)) obscure(call, "runs a task in a folder that can't be established")
  if (remote || isPattern(call.cwd) || isUnknown(call.cwd)) return undefined
  const { root } = line
  const folders = [folded(call.cwd.replaceAll(GUESS, ''))]
  for (let folder = folders[0] ?? '/'; climbs && folder !== root && isWithin(folder, root); ) {
    folder = parentOf(folder)
    folders.push(folder)
  }
  const files = folders.flatMap((folder) => names.map((name) => ({ folder, text: line.file(child(folder, name)) })))
  const found = files.find((file): file is { folder: string; text: string } => file.text !== undefined)
  if (found?.text !== UNKNOWN) return found
  emit(call, { kind: 'unknown', why: 'runs a task that the same line may have changed' })
  return undefined
}

/** Judges a project's task by its recipe where there is one, and otherwise by its name. */
export function runTask(call: Call, name: string, recipe: Recipe | undefined, promise = promiseOf(name)): void {
  const { origin, callers = [] } = call.frame
  const key = `${recipe?.folder} ${call.name} ${name}`
  const isConventional = /^(?:build|test|typecheck|lint|format|install)$/.test(promise ?? '')
  if (isMarked(name)) {
    emit(call, { kind: 'unknown', why: 'runs a task whose name is known only at run time', computed: true })
  } else if (promise && promise !== 'unknown' && (promise !== 'destroy' || !recipe)) act(call, promise)
  else if (!recipe || promise === 'destroy') emit(call, { kind: 'run', program: `${titleOf(call)} ${name}` })
  if (!recipe || callers.includes(key)) return
  if (!isConventional && call.frame.line.hasSwitchedFiles()) {
    obscure(call, 'runs a task that an earlier step may have changed')
  }
  const inside = { ...call, cwd: recipe.folder }
  const frame = { origin: isConventional ? 'task' : (origin ?? 'script'), callers: [...callers, key] } as const
  for (const command of recipe.commands) runShell(inside, command, frame, withArguments(childScope(inside), ''))
}

/** The tasks that a runner is told to run, by its options or else by its operands. */
export function taskNamesOf(call: Call): string[] {
  const listed = call.options.flatMap(({ spec, values }) => (spec?.values?.[0] === 'task' ? values : []))
  const operands = listed.length > 0 ? [] : call.operands.slice(0, call.dashes)
  for (const operand of call.operands.slice(operands.length)) act(call, 'handed', operand)
  const words = [...listed.flatMap((list) => list.split(',')), ...operands]
  for (const setting of words.filter((word) => word.includes('='))) act(call, 'variable', setting)
  return words.length > 0 ? words.filter((word) => !word.includes('=')) : [call.program.implied ?? 'default']
}

/** For runners whose recipes aren't read, such as Gradle, Rake and tox. */
export function runNamedTasks(call: Call): void {
  for (const name of taskNamesOf(call)) {
    runTask(call, name, undefined, name === 'clean' ? 'build' : /^py\d*$/.test(name) ? 'test' : promiseOf(name))
  }
}
