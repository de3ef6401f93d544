import { include } from '../core/bounded.ts'
import type { Judge } from '../core/judge.ts'
import type { Judgement } from '../guard/judgement.ts'
import { COMMAND_TOOLS } from '../guard/tools.ts'
import { type HookContext, HookPriority } from '../hooks/events.ts'
import type { Feature, LiveConversation, Runtime } from '../runtime/feature.ts'
import { Account } from './account.ts'
import type { CommandRuling, JudgedCall } from './commands.ts'
import { JevJudge } from './judge.ts'
import { Spend } from './spend.ts'
import { statusOf, troubleOf } from './status.ts'
import { Warmth } from './warmth.ts'

export interface Jev extends Feature {
  judge: Judge
  /** Whether Jev took this unknown command for a build, a test run or the like. */
  isHeavy(toolCallId: string): boolean
}

/** The question leaves after users' hooks, whose refusal saves it, and before `[[when]]` rules wait for theirs. */
const ASKING = HookPriority.Normal - 0.25
/** The answer is read after those rules, and before the waiting room, which wants it. */
const ANSWERING = HookPriority.Normal - 1
const MAX_HEAVY_CALLS = 1000
const NAME = 'Jev'

export function createJev(runtime: Runtime): Jev {
  const { registry, conversations, settings } = runtime
  const account = new Account(runtime.locations)
  const spend = new Spend(runtime)
  const warmth = new Warmth(account, conversations)
  const judge = new JevJudge(runtime, account, spend, announce)
  const heavyCalls = new Set<string>()
  const shown = new WeakMap<LiveConversation, string | undefined>()
  const asked = new WeakMap<Judgement, Promise<CommandRuling>>()

  function ask(context: HookContext<'PreToolUse'>): void {
    if (!isUndecided(context)) return
    const ruling = import('./commands.ts').then(({ judgeCommand }) => judgeCommand(context, judge, runtime))
    // Nobody reads it after a rule's refusal.
    ruling.catch(() => {})
    asked.set(context.judgement, ruling)
  }

  async function answer(context: HookContext<'PreToolUse'>): Promise<CommandRuling | undefined> {
    const ruling = isUndecided(context) ? await asked.get(context.judgement) : undefined
    if (ruling?.heavy) include(heavyCalls, [context.tool.id], MAX_HEAVY_CALLS)
    return ruling
  }

  const adviser = { name: NAME, builtin: 'advises' } as const
  const onUnknown = { ...adviser, tools: COMMAND_TOOLS, traits: ['unknown' as const] }
  const judging = [
    // It is never waited for, so it adds nothing to the time that an adapter allows.
    registry.register('PreToolUse', ask, ASKING, { ...onUnknown, timeoutMs: 0 }),
    registry.register('PreToolUse', answer, ANSWERING, onUnknown),
  ]
  const warming = registry.register('UserPromptSubmit', () => warmth.stir(), ANSWERING, adviser)

  /** Adapters make no trip for a handler that is off. */
  function follow(): void {
    const judgesCommands = judge.ready && settings.for().config.jev.commands
    for (const id of judging) registry[judgesCommands ? 'enable' : 'disable'](id)
    registry[judge.ready ? 'enable' : 'disable'](warming)
    announce()
  }

  /** Each window hears of a change once. */
  function announce(): void {
    const windows = conversations.all()
    if (windows.length === 0) return
    warmth.stir()
    const text = troubleOf(runtime, account, spend)?.label
    for (const window of windows.filter((window) => shown.get(window) !== text)) {
      shown.set(window, text)
      conversations.notify(window.id, { kind: 'status', key: 'jev', text })
    }
  }

  account.onChange(follow)
  settings.onChange(follow)
  conversations.onOpen(() => setImmediate(announce))
  follow()

  return {
    name: 'jev',
    judge,
    isHeavy: (toolCallId) => heavyCalls.has(toolCallId),
    prepare: follow,
    status: () => statusOf(runtime, account, spend),
    close() {
      warmth.close()
      account.close()
      spend.close()
    },
  }
}

/** Once a hook or a rule of the user's has spoken, Jev neither overrules nor second-guesses it. */
function isUndecided(context: HookContext<'PreToolUse'>): context is JudgedCall {
  return context.judgement !== undefined && (context.verdict === 'pass' || context.verdict === 'hold')
}
