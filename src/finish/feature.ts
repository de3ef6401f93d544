import type { Judge } from '../core/judge.ts'
import { plural } from '../core/text.ts'
import { type HookContext, HookPriority, type HookResult } from '../hooks/events.ts'
import { EDIT_TOOLS } from '../hooks/raise.ts'
import type { Feature, Runtime } from '../runtime/feature.ts'
import { Turn } from './turn.ts'
import { judgeEnding } from './verdict.ts'

interface Watched {
  turn: Turn
  /** A turn that a wake or a finished task begins belongs to the prompt that the user last typed. */
  held: boolean
}

const OPTIONS = { name: 'Finish check', builtin: 'advises' } as const

/** Holds a turn, once, when it ends on a claim that its own evidence denies. */
export function createFinishCheck({ registry, conversations, settings }: Runtime, judge: Judge): Feature {
  /** A turn whose prompt we missed is never here, and so never held. */
  const watched = new Map<string, Watched>()
  const count = { checked: 0, held: 0 }
  const watchedIn = ({ conversation }: { conversation?: { id: string } }): Watched | undefined =>
    watched.get(conversation?.id ?? '')

  function begin({ conversation, typed }: HookContext<'UserPromptSubmit'>): void {
    if (!conversation) return
    const held = !typed && watched.get(conversation.id)?.held === true
    watched.set(conversation.id, { turn: new Turn(conversation.root), held })
  }

  function interrupt(context: HookContext<'Interrupt'>): void {
    const state = watchedIn(context)
    if (state) state.turn.interrupted = true
  }

  async function finish(context: HookContext<'Stop'>): Promise<HookResult | undefined> {
    const state = watchedIn(context)
    const conversation = conversations.get(context.conversation?.id ?? '')
    if (!state || !conversation || state.held || state.turn.interrupted || context.backgroundTasks > 0) return undefined
    const { config, problems } = settings.for(conversation.root)
    // When another handler holds the turn, there will be another Stop.
    if (!config.finish.enabled || problems.length > 0 || context.verdict === 'ask') return undefined

    const { id, prompt } = conversation
    const { message } = context
    const requireCheck = config.finish.require_check
    const result = await judgeEnding({ turn: state.turn, prompt, message, conversation: id, requireCheck }, judge)
    if (state.held || state.turn.interrupted) return undefined
    state.held = result.verdict === 'ask'
    count.checked++
    if (state.held) count.held++
    return result
  }

  registry.register('UserPromptSubmit', begin, HookPriority.Critical, OPTIONS)
  registry.register('Interrupt', interrupt, HookPriority.Critical, OPTIONS)
  for (const event of ['PostToolUse', 'PostToolUseFailure'] as const) {
    const tools = ['Bash', ...EDIT_TOOLS]
    registry.register(event, (context) => watchedIn(context)?.turn.note(context), HookPriority.Critical, {
      ...OPTIONS,
      tools,
    })
  }
  registry.register('Stop', finish, HookPriority.Low, OPTIONS)
  conversations.onClose(({ id }) => watched.delete(id))

  return {
    name: 'finish',
    status: () => ({
      summary: `Held ${count.held} of ${plural(count.checked, 'turn')} since the daemon started.`,
      ...count,
    }),
  }
}
