import { messageOf } from '../core/text.ts'
import type { Feature, Runtime } from '../runtime/feature.ts'
import { CrewError } from './errors.ts'
import { createCalls } from './machine/calls.ts'
import { occupantOf, registerHandlers } from './machine/handlers.ts'
import { Machine } from './machine/machine.ts'
import { NO_CREW, statusOf } from './machine/status.ts'

/** The crew in the daemon: it follows each conversation, and serves the mod, the proxy, the helper and the console. */
export function createCrew(runtime: Runtime): Feature {
  const { registry, conversations, settings } = runtime
  const isEnabled = (): boolean => settings.for().config.crew.enabled
  let machine: Machine | undefined

  function machineOf(): Machine {
    if (!isEnabled()) throw new CrewError('invalid', 'The crew is turned off: crew.enabled is false in config.toml.')
    machine ??= new Machine(runtime, subscribe)
    return machine
  }

  const { always, upheavals, checkEditsIn } = registerHandlers(registry, machineOf)
  const editChecks = new Map<string | undefined, string>()

  /** A handler that is disabled costs windows no trip. */
  function subscribe(): void {
    const turn = (id: string, on: boolean): boolean => (on ? registry.enable(id) : registry.disable(id))
    for (const id of always) turn(id, isEnabled())
    turn(upheavals, (machine?.roster.open().length ?? 0) > 1)
    const contested = machine?.contestedRoots ?? new Set()
    for (const [root, id] of editChecks) {
      if (contested.has(root)) continue
      editChecks.delete(root)
      registry.unregister(id)
    }
    for (const root of contested) if (!editChecks.has(root)) editChecks.set(root, checkEditsIn(root))
  }

  subscribe()
  settings.onChange(() => {
    if (!isEnabled()) {
      void machine?.stop({ leaving: true })
      machine = undefined
    }
    subscribe()
  })

  conversations.onOpen((conversation) => {
    const occupant = occupantOf(conversation)
    if (isEnabled() && !machineOf().roster.hasEnded(occupant)) machineOf().roster.enter(occupant)
  })
  conversations.onListen(({ id }) => {
    const seat = machine?.roster.get(id)
    if (seat) void machine?.crew?.attend(seat)
  })
  conversations.onClose(({ id, pid }) => {
    // A long silence is no end while the host's process lives: a hook's watcher may still wake the window.
    if (pid === undefined) machine?.roster.leave(id)
    else machine?.roster.closeTheGone()
  })

  return {
    name: 'crew',
    isOn: isEnabled,
    calls: createCalls(machineOf, isEnabled),
    // The windows of the last daemon count from the first snapshot on.
    prepare() {
      try {
        if (isEnabled()) machineOf()
        subscribe()
      } catch (error) {
        runtime.log(`The crew can't follow windows: ${messageOf(error)}`)
      }
    },
    status: () => (isEnabled() ? statusOf(machineOf(), runtime.locations) : { ...NO_CREW, summary: 'Off' }),
    // Somebody has to keep the windows of hosts without a mod connected.
    busy: () => machine?.crew !== undefined && machine.roster.open().some(({ binding }) => binding.pid !== undefined),
    close: () => machine?.stop(),
  }
}
