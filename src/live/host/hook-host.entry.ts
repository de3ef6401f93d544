import { MAX_BLOCK_MS, MAX_LOAD_MS, type StartMessage, type ToHost } from '../protocol.ts'
import { perform, superviseProcess } from './activity.ts'
import { send } from './channel.ts'
import { createImporter } from './compiler.ts'
import { deliverRuling, gafferFor } from './gaffer.ts'
import { Hook } from './hook.ts'
import { runTrip } from './trips.ts'

// The process in which one project's hooks live. The daemon starts it, and replaces it when a hook file is saved.

/** A large package is read in one go, which a busy machine makes slow. */
const MAX_IMPORT_MS = 6000

let hooks: Hook[] = []

function start({ root, files, cache }: StartMessage): void {
  const importFile = createImporter(cache)
  hooks = files.map((file, index) => new Hook(index, file))
  for (const hook of hooks.filter(({ failure }) => failure === undefined)) {
    hook.loading = load(hook, async () => {
      const exported = (await importFile(hook.source)) as { default?: unknown } | undefined
      const setUp = exported?.default
      if (typeof setUp !== 'function') throw new Error('Its default export must be a function: (gaffer) => { … }')
      await setUp(gafferFor(hook, root))
    })
  }
}

/** Each file begins in a turn of its own, and none waits for another to end. */
async function load(hook: Hook, setUp: () => Promise<void>): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve))
  try {
    await perform({ hook, blockMs: MAX_IMPORT_MS, loopMs: MAX_BLOCK_MS }, MAX_LOAD_MS, setUp)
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
  else if (message.kind === 'trip') void runTrip(hooks, message)
  else deliverRuling(message.question, message.ruling)
})

// The daemon has died. Whatever the hooks started goes too, since this process leads their group.
process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'))
