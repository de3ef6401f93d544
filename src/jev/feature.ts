import { include } from '../core/bounded.ts'
import type { Judge } from '../core/judge.ts'
import { COMMAND_TOOLS } from '../guard/tools.ts'
import { HookPriority } from '../hooks/events.ts'
import type { Feature, LiveConversation, Runtime } from '../runtime/feature.ts'
import { Account } from './account.ts'
import { JevJudge } from './judge.ts'
import { Spend } from './spend.ts'
import { statusOf, troubleOf } from './status.ts'
import { Warmth } from './warmth.ts'

export interface Jev extends Feature {
  judge: Judge
  /** Whether Jev took this unknown command for a build, a test run or the like. */
  isHeavy(toolCallId: string): boolean
}

/** After users' hooks, whose refusal saves a call, and before the waiting room, which wants the answer. */
const PRIORITY = HookPriority.Normal - 1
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

  const judging = registry.register(
    'PreToolUse',
    async (context) => {
      const { judgeCommand } = await import('./commands.ts')
      const ruling = await judgeCommand(context, judge, runtime)
      if (ruling?.heavy) include(heavyCalls, [context.tool.id], MAX_HEAVY_CALLS)
      return ruling
    },
    PRIORITY,
    { name: NAME, builtin: 'advises', tools: COMMAND_TOOLS, traits: ['unknown'] },
  )
  const warming = registry.register('UserPromptSubmit', () => warmth.stir(), PRIORITY, {
    name: NAME,
    builtin: 'advises',
  })

  /** Adapters make no trip for a handler that is off. */
  function follow(): void {
    registry[judge.ready && settings.for().config.jev.commands ? 'enable' : 'disable'](judging)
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
