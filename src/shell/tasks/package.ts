import { act } from '../actions.ts'
import { type Call, emit, pathOf, quote, raise, runProgram } from '../call.ts'
import { findProgram } from '../catalogue.ts'
import { has, valuesOf } from '../options.ts'
import { folded } from '../paths.ts'
import { interpret } from '../specials/inline.ts'
import { conventionOf, nearestFile, promiseOf, type Recipe, runTask, taskNamesOf } from './task.ts'
import { workspacesOf } from './workspaces.ts'

const MANIFESTS: Record<string, string> = { composer: 'composer.json', deno: 'deno.json' }
const INSTALL_STEPS = ['preinstall', 'install', 'postinstall', 'prepare', 'pre-install-cmd', 'post-install-cmd']
const IN_WORKSPACES = '-w --workspace --workspaces -ws --filter -F -r --recursive'

interface Manifest {
  folder: string
  scripts: Map<string, string>
}

function manifestOf(call: Call, climbs = true): Manifest | undefined {
  const file = nearestFile(call, [MANIFESTS[call.name] ?? 'package.json'], climbs)
  if (!file) return undefined
  try {
    const { scripts, tasks } = JSON.parse(file.text) as Record<string, Record<string, unknown> | undefined>
    const entries = Object.entries(scripts ?? tasks ?? {})
    // Composer allows a list of commands, and `@name` for another script.
    const bodyOf = (body: unknown): string =>
      [body]
        .flat()
        .join('\n')
        .replace(/^@(?=php )/gm, '')
        .replace(/^@(?:composer )?/gm, 'composer ')
    return { folder: file.folder, scripts: new Map(entries.map(([name, body]) => [name, bodyOf(body)])) }
  } catch {
    emit(call, { kind: 'unknown', why: "runs a script from a manifest that doesn't parse" })
    return undefined
  }
}

function recipeOf(manifest: Manifest | undefined, name: string, args: readonly string[]): Recipe | undefined {
  const body = manifest?.scripts.get(name)
  if (!manifest || body === undefined) return undefined
  const steps = [
    manifest.scripts.get(`pre${name}`),
    [body, ...args.map(quote)].join(' '),
    manifest.scripts.get(`post${name}`),
  ]
  return { folder: manifest.folder, commands: steps.filter((step) => step !== undefined) }
}

function run(call: Call, name: string, args: string[]): void {
  // For pnpm, `-w` is the root.
  const picks = has(call, IN_WORKSPACES) && !(call.name === 'pnpm' && has(call, '-w'))
  const filters = valuesOf(call, IN_WORKSPACES)
  const paths = filters.filter((filter) => /^[\w.][\w./-]*$/.test(filter) && filter.includes('/'))
  const folders = picks
    ? new Set([...workspacesOf(call, filters), ...paths.map((path) => folded(pathOf(call, path)))])
    : []
  const recipes = [...folders].flatMap((cwd) => recipeOf(manifestOf({ ...call, cwd }, false), name, args) ?? [])
  for (const recipe of recipes) runRecipe(call, name, args, recipe)
  // Some workspaces may not have been found, so only a conventional name vouches for them.
  if (picks && (recipes.length === 0 || !conventionOf(name))) runRecipe(call, name, args, undefined)
  else if (!picks) runRecipe(call, name, args, recipeOf(manifestOf(call), name, args))
}

function runRecipe(call: Call, name: string, args: string[], recipe: Recipe | undefined): void {
  const runsPrograms = /^(?:yarn|pnpm|bun)$/.test(call.name)
  if (!recipe && runsPrograms && findProgram(name)?.family === 'javascript') {
    call.step.isWrapper = true
    runProgram(call, [name, ...args])
  } else if (!recipe && call.name === 'bun' && /\.[cm]?[jt]sx?$/.test(name)) interpret(call)
  else {
    for (const arg of args) act(call, 'handed', arg.replace(/^-[\w-]*=?/, ''))
    if (
      args.some((arg) => /[;&|`]|\$\(/.test(arg)) &&
      recipe?.commands.some((body) => /\$|\bsh -c|\beval\b/.test(body))
    )
      act(call, 'runs')
    runTask(call, name, recipe)
    // With no such script, these run an installed program of that name.
    if (!recipe && runsPrograms && !promiseOf(name) && args.length > 0) runProgram(call, [name, ...args])
  }
}

/** `npm run NAME`, and its likes in pnpm, Yarn, Bun, Deno and Composer. */
export function runPackageScript(call: Call): void {
  const [name, ...args] = call.operands
  if (name !== undefined) {
    run(
      call,
      name,
      args.filter((arg) => arg !== '--'),
    )
  }
}

/** `npm test` and the other scripts that need no `run`. */
export function runLifecycle(call: Call): void {
  const name = call.words.at(-1) ?? ''
  run(
    call,
    /^t(?:st)?$/.test(name) ? 'test' : name,
    call.operands.filter((arg) => arg !== '--'),
  )
}

/** Installing what is declared also runs the project's own install steps. */
export function installPackages(call: Call): void {
  if (call.operands.length > 0) raise(call, 'add-package')
  const manifest = has(call, '--ignore-scripts --no-scripts') ? undefined : manifestOf(call)
  const commands = INSTALL_STEPS.flatMap((step) => manifest?.scripts.get(step) ?? [])
  runTask(call, 'install', manifest && { folder: manifest.folder, commands }, 'install')
}

/** Turborepo, Nx and Lerna run the workspaces' scripts of that name, or else a target that is known by its name alone. */
export function runInEveryWorkspace(call: Call): void {
  const filters = valuesOf(call, '--filter -F --scope --projects -p')
  const { root } = call.frame.line
  const manifests = workspacesOf(call, filters).map((cwd) => manifestOf({ ...call, cwd }, false))
  for (const name of taskNamesOf(call)) {
    const recipes = manifests.flatMap((manifest) => recipeOf(manifest, name, []) ?? [])
    for (const recipe of recipes) if (recipe.folder !== root) runTask(call, name, recipe)
    runTask(call, name, undefined)
  }
}

/** `yarn workspaces foreach COMMAND`. */
export function runForEachWorkspace(call: Call): void {
  call.step.isWrapper = true
  runProgram(call, [call.name, '--recursive', ...call.operands])
}

/** `yarn workspace NAME COMMAND`. */
export function runInWorkspace(call: Call): void {
  const [workspace = '', ...argv] = call.operands
  call.step.isWrapper = true
  runProgram(call, [call.name, '--filter', workspace, ...argv])
}
