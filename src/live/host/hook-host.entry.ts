import { MAX_BLOCK_MS, MAX_LOAD_MS, type ReloadMessage, type StartMessage, type ToHost } from '../protocol.ts'
import { perform, superviseProcess } from './activity.ts'
import { send } from './channel.ts'
import { createImporter, type Importer } from './compiler.ts'
import { deliverRuling, gafferFor } from './gaffer.ts'
import { Hook } from './hook.ts'
import { runTrip } from './trips.ts'

// The process in which one project's hooks live. The daemon starts it, and tells it of each save.

/** A large package is read in one go, which a busy machine makes slow. */
const MAX_IMPORT_MS = 6000

const hooks: Hook[] = []
let project: { root: string; importer: Importer }

function start({ root, files, cache }: StartMessage): void {
  project = { root, importer: createImporter(cache) }
  add(files)
}

function reload({ files, outdated, forget }: ReloadMessage): void {
  const lingering = hooks.find((hook) => outdated.includes(hook.index) && (hook.loading || !hook.leftovers.isEmpty))
  if (lingering) send({ kind: 'lingers', file: lingering.index })
  else {
    project.importer.forget(forget)
    add(files)
  }
}

function add(files: StartMessage['files']): void {
  for (const file of files) {
    const hook = new Hook(hooks.length, file)
    hooks.push(hook)
    if (hook.failure === undefined) hook.loading = load(hook)
  }
}

async function setUp(hook: Hook): Promise<void> {
  const exported = (await project.importer.run(hook.source)) as { default?: unknown } | undefined
  const declare = exported?.default
  if (typeof declare !== 'function') throw new Error('Its default export must be a function: (gaffer) => { … }')
  await declare(gafferFor(hook, project.root))
}

/** Each file begins in a turn of its own, and none waits for another to end. */
async function load(hook: Hook): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve))
  try {
    await perform({ hook, blockMs: MAX_IMPORT_MS, loopMs: MAX_BLOCK_MS }, MAX_LOAD_MS, () => setUp(hook))
    const handlers = hook.handlers.map(({ run, timeouts, ...declaration }) => declaration)
    if (hook.failure === undefined) send({ kind: 'loaded', file: hook.index, handlers })
  } catch (error) {
    hook.fail(hook.describe(error))
  }
  hook.loading = undefined
}

superviseProcess()

process.on('message', (message: ToHost) => {
  if (message.kind === 'start') start(message)
  else if (message.kind === 'reload') reload(message)
  else if (message.kind === 'trip') void runTrip(hooks, message)
  else deliverRuling(message.question, message.ruling)
})

// The daemon has died. Whatever the hooks started goes too, since this process leads their group.
process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'))
