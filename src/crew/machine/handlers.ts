import type { Conversation } from '../../core/events.ts'
import { type EventName, type HookContext, HookPriority, type HookResult } from '../../hooks/events.ts'
import type { HookOptions, HookRegistry } from '../../hooks/registry.ts'
import { changesOf } from './edits.ts'
import type { Machine } from './machine.ts'
import { within } from './pacing.ts'
import type { Occupant, Seat } from './seat.ts'

const CREW = 'Crew'

/** How long a conversation's start may wait for its opening context. */
const LOCAL_OPENING_MS = 3000
const TEAM_OPENING_MS = 700

export function occupantOf({
  id,
  host,
  root,
  pid,
}: Pick<Conversation, 'id' | 'root' | 'pid'> & { host: string }): Occupant {
  return { conversation: id, host, root, pid, owner: 'host' }
}

type Finder = keyof typeof import('./collisions.ts')

type Handler<E extends EventName> = (
  machine: Machine,
  seat: Seat,
  context: HookContext<E>,
) => HookResult | undefined | Promise<HookResult | undefined>

export interface Handlers {
  always: string[]
  /** Checks git's sweeping commands. */
  upheavals: string
  /** Registers the check of edits in one project, or in all. It costs each of them a trip. */
  checkEditsIn(root?: string): string
}

/** Registers the crew's part in a conversation. */
export function registerHandlers(registry: HookRegistry, machineOf: () => Machine): Handlers {
  function on<E extends EventName>(
    event: E,
    handler: Handler<E>,
    priority: number = HookPriority.Normal,
    options: HookOptions = {},
  ): string {
    const seated = (context: HookContext<E>): ReturnType<Handler<E>> => {
      const machine = machineOf()
      return context.conversation && handler(machine, machine.roster.enter(occupantOf(context.conversation)), context)
    }
    return registry.register(event, seated, priority, { name: CREW, builtin: 'advises', ...options })
  }

  const always = [
    on('SessionStart', greet),
    on('UserPromptSubmit', (machine, seat, { typed }) => noteTurn(machine, seat, 'working', typed)),
    // After the others, since only one reason is shown and a question holds a turn only once.
    on('Stop', holdForQuestion, HookPriority.Low),
    on(
      'PostTask',
      (machine, seat, { verdict }) => noteTurn(machine, seat, verdict === 'ask' ? 'working' : 'idle'),
      HookPriority.Background + 1,
    ),
    on('Interrupt', (machine, seat) => noteTurn(machine, seat, 'idle')),
    on('StopFailure', (machine, seat) => noteTurn(machine, seat, 'idle')),
    on('PostToolUse', noteEdits, HookPriority.Normal, { traits: ['writes'] }),
    on('PostToolUseFailure', noteFailedEdits, HookPriority.Normal, { traits: ['writes'] }),
    registry.register(
      'SessionEnd',
      ({ conversation }) => conversation && machineOf().roster.leave(conversation.id, conversation.pid),
      HookPriority.Normal,
      { name: CREW, builtin: 'advises' },
    ),
  ]
  const check = (finder: Finder, options: HookOptions): string =>
    on('PreToolUse', checkingWith(finder), HookPriority.High, { ...options, builtin: 'guards' })
  return {
    always,
    upheavals: check('findUpheaval', { traits: ['worktree'] }),
    checkEditsIn: (root) => check('findTrespass', { traits: ['writes'], root }),
  }
}

async function greet(
  machine: Machine,
  seat: Seat,
  { signal }: HookContext<'SessionStart'>,
): Promise<HookResult | undefined> {
  machine.roster.closeTheGone()
  // Without a signal the host is not waiting, and would never see the text.
  const isOfUse = signal !== undefined && machine.isWanted && !machine.crew?.problem
  const patience = machine.membership ? TEAM_OPENING_MS : LOCAL_OPENING_MS
  const opening = isOfUse
    ? await within(patience, async (late) => (await machine.currentCrew()).attendantOf(seat).greeting(late))
    : undefined
  void Promise.allSettled([opening?.confirm()]).then(() => {
    seat.isGreeted = true
    machine.crew?.attendantOf(seat).nudge()
  })
  return { context: opening?.text }
}

function noteTurn(machine: Machine, seat: Seat, state: 'working' | 'idle', typed?: boolean): undefined {
  seat.noteTurn(state, typed)
  machine.crew?.attendantOf(seat).nudge()
  return undefined
}

function holdForQuestion(machine: Machine, seat: Seat, { verdict }: HookContext<'Stop'>): HookResult | undefined {
  const reason = verdict === 'ask' ? undefined : machine.crew?.attendantOf(seat).hold()
  return reason === undefined ? undefined : { verdict: 'ask', reason }
}

function noteEdits(
  machine: Machine,
  seat: Seat,
  { judgement }: Pick<HookContext<'PostToolUse'>, 'judgement'>,
): undefined {
  if (judgement) machine.noteEdits(seat, changesOf(judgement))
  return undefined
}

/** A command can write and then fail; an edit that fails has changed nothing. */
function noteFailedEdits(machine: Machine, seat: Seat, context: HookContext<'PostToolUseFailure'>): undefined {
  return context.tool.name === 'Bash' ? noteEdits(machine, seat, context) : undefined
}

function checkingWith(finder: Finder): Handler<'PreToolUse'> {
  return async (machine, me, { judgement, cwd }) => {
    if (!judgement) return undefined
    machine.roster.closeTheGone()
    const collisions = await import('./collisions.ts')
    const locks = await machine.locks()
    const others = machine.roster.open().filter((seat) => seat !== me)
    return collisions[finder](judgement, { me, others, locks, cwd: cwd ?? me.binding.root })
  }
}
