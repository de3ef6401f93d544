import { parse } from 'smol-toml'
import { act } from '../actions.ts'
import { type Call, emit, quote } from '../call.ts'
import { UNKNOWN } from '../marks.ts'
import { nearestFile, type Recipe, runTask } from './task.ts'

type MiseTask =
  string | string[] | { run?: unknown; depends?: unknown; depends_post?: unknown; dir?: string; file?: string }

const TASK_FOLDERS = ['mise-tasks', '.mise/tasks', '.config/mise/tasks']

export function runMise(call: Call): void {
  const [name = 'default', ...args] = call.operands.filter((operand) => operand !== '--')
  for (const arg of args) act(call, arg === ':::' ? 'runs' : 'handed', arg)
  const file = nearestFile(call, ['mise.toml', '.mise.toml'])
  const paths = TASK_FOLDERS.map((folder) => `${folder}/${name.replaceAll(':', '/')}`)
  const script = nearestFile(call, paths)
  let recipe: Recipe | undefined
  try {
    const { tasks = {} } = parse(file?.text ?? '') as { tasks?: Record<string, MiseTask> }
    if (file && Object.hasOwn(tasks, name)) {
      recipe = { folder: file.folder, commands: commandsOf(tasks[name] ?? '', args) }
    }
  } catch {
    emit(call, { kind: 'unknown', why: "runs a task from a file that doesn't parse" })
  }
  if (script && !recipe) {
    recipe = { folder: script.folder, commands: [/^#!.*sh\b/.test(script.text) ? script.text : UNKNOWN] }
  }
  runTask(call, name, recipe)
}

function commandsOf(task: MiseTask, args: readonly string[]): string[] {
  const { run, depends, depends_post, dir, file } =
    typeof task === 'object' && !Array.isArray(task) ? task : ({ run: task } as Exclude<MiseTask, string | string[]>)
  const listOf = (value: unknown): string[] =>
    [value ?? []].flat().map((item) => (typeof item === 'string' ? item : UNKNOWN))
  const needs = [...listOf(depends), ...listOf(depends_post)].map((need) => `mise run ${need}`)
  const own = [...listOf(run), ...listOf(file)].map((command, at, all) => {
    const text = [command.trimEnd(), ...(at === all.length - 1 ? args.map(quote) : [])].join(' ')
    return `${dir ? `cd ${quote(dir)} || exit\n` : ''}${text}`.replace(/\{\{[^{}]*\}\}/g, UNKNOWN)
  })
  return [...needs, ...own]
}
