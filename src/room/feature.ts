import { setImmediate as nextTurn } from 'node:timers/promises'
import * as z from 'zod/mini'
import type { Conversation, ToolCall, ToolResult } from '../core/events.ts'
import type { Judge } from '../core/judge.ts'
import { type HookContext, HookPriority, type HookResult } from '../hooks/events.ts'
import type { HookOptions } from '../hooks/registry.ts'
import { goesOn, isUnwatched, subjectOf } from '../runtime/answers.ts'
import { defineCall, type Feature, type Runtime } from '../runtime/feature.ts'
import { KEEP_REQUEST_MS } from './door.ts'
import type { Arrival, Job, Outcome } from './job.ts'
import { Profiles } from './profiles.ts'
import { projectOf } from './projects.ts'
import { WaitingRoom } from './room.ts'
import { Senses } from './senses.ts'
import { History, statusOf } from './status.ts'
import { Tickets } from './tickets.ts'
import { workloadOf } from './workload.ts'

/** Jev's word on commands that the guard does not know. */
export interface Appraiser {
  judge: Pick<Judge, 'ready'>
  isHeavy(toolCallId: string): boolean
}

type CallEnd = Pick<HookContext<'PermissionDenied'>, 'conversation' | 'tool'> & { result?: ToolResult }

/** Last of those that are waited for, so that a call which is refused or rewritten takes no place. */
const ADMIT_PRIORITY = HookPriority.Background + 1
/** First, so that no slow hook keeps a place from the next in line. */
const RELEASE_PRIORITY = HookPriority.Critical + 1
const OPTIONS: HookOptions = { name: 'Room', builtin: 'advises', timeoutMs: 2 * KEEP_REQUEST_MS }
const ON_COMMANDS: HookOptions = { ...OPTIONS, tools: ['Bash'] }

export function createRoom(runtime: Runtime, jev: Appraiser): Feature {
  const { registry, conversations, settings } = runtime
  const profiles = new Profiles(runtime.locations.state, runtime.log)
  const senses = new Senses()
  const history = new History()
  const room = new WaitingRoom({
    config: () => settings.for().config.room,
    profiles,
    senses,
    onSample: (view) => history.note(view),
  })

  const tickets = new Tickets({
    isSpare: () => room.isSpare(),
    notify: (id, notice) => conversations.notify(id, notice),
  })

  async function admit(context: HookContext<'PreToolUse'>): Promise<HookResult | undefined> {
    const { conversation, tool, signal, ticketUsedAt } = context
    if (!conversation) return undefined
    if (ticketUsedAt !== undefined) return void room.enter(arrivalOf(context, conversation), ticketUsedAt)
    for (let recall = tickets.recall(); recall; recall = tickets.recall()) await recall
    return room.ask(idOf(conversation, tool), () => arrivalOf(context, conversation), signal)
  }

  function admitUnknown(context: HookContext<'PreToolUse'>): Promise<HookResult | undefined> | undefined {
    return jev.isHeavy(context.tool.id) && !context.judgement?.traits.includes('heavy') ? admit(context) : undefined
  }

  async function release({ conversation, tool, result }: CallEnd): Promise<void> {
    if (!conversation || room.isEmpty) return
    await room.end(idOf(conversation, tool), result && outcomeOf(tool, result))
    // The next in line gets its answer before this event's other handlers get to work.
    await nextTurn()
    void tickets.offer(conversation.id)
  }

  function dismiss(conversation: Conversation | undefined, which: (job: Job) => boolean = () => true): void {
    for (const job of room.jobs) if (job.call.conversation === conversation?.id && which(job)) void room.leave(job)
  }

  const known = registry.register('PreToolUse', admit, ADMIT_PRIORITY, {
    ...ON_COMMANDS,
    traits: ['heavy'],
    takesTicket: true,
  })
  const unknown = registry.register('PreToolUse', admitUnknown, ADMIT_PRIORITY, { ...ON_COMMANDS, traits: ['unknown'] })
  for (const event of ['PostToolUse', 'PostToolUseFailure', 'PermissionDenied'] as const) {
    registry.register(event, release, RELEASE_PRIORITY, ON_COMMANDS)
  }
  // Not every host tells of each call that an interrupt cut short.
  registry.register(
    'Interrupt',
    ({ conversation }) => dismiss(conversation, (job) => !job.call.inSubagent && job.backgroundAt === undefined),
    RELEASE_PRIORITY,
    OPTIONS,
  )

  /** Adapters make no trip for a handler that is off. */
  function follow(): void {
    const { config } = settings.for()
    registry[config.room.enabled ? 'enable' : 'disable'](known)
    registry[config.room.enabled && config.jev.commands && jev.judge.ready ? 'enable' : 'disable'](unknown)
  }

  // A login shows here as Jev's own handlers coming on.
  registry.onChange(follow)
  settings.onChange(follow)
  conversations.onClose(dismiss)
  conversations.onClose(({ id }) => tickets.forget(id))
  follow()

  return {
    name: 'room',
    calls: {
      'room.ticket': defineCall(z.object({ conversation: z.string() }), async ({ conversation }) => {
        await conversations.get(conversation)?.observing
        if (!conversations.get(conversation)) return
        tickets.takeBack(conversation)
      }),
    },
    prepare(root) {
      follow()
      // Keeps the first reading of files away from the first heavy command.
      setImmediate(() => {
        profiles.load()
        projectOf(root)
        void senses.measure()
      })
    },
    async status() {
      await senses.measure()
      const view = room.view()
      history.note(view)
      return statusOf(view, history, senses.problems)
    },
    busy: () => !room.isEmpty,
    close() {
      room.close()
      profiles.close()
    },
  }
}

function idOf(conversation: Conversation, tool: ToolCall): string {
  return `${conversation.id} ${tool.id}`
}

function arrivalOf(context: HookContext<'PreToolUse'>, conversation: Conversation): Arrival {
  const { root, pid } = conversation
  const { tool, judgement, cwd = root, agentId, verdict } = context
  return {
    id: idOf(conversation, tool),
    conversation: conversation.id,
    root,
    command: subjectOf(tool),
    workload: workloadOf(judgement?.parts ?? [], projectOf(root), { root, cwd }),
    hostPid: pid,
    inSubagent: agentId !== undefined,
    mayPrompt: verdict !== 'allow' && !isUnwatched(conversation, context),
  }
}

function outcomeOf(tool: ToolCall, result: ToolResult): Outcome {
  if (goesOn(tool, result)) return 'background'
  if (result.interrupted) return 'interrupted'
  return result.ok ? 'succeeded' : 'failed'
}
