import { type HookContext, HookPriority, type HookResult } from '../hooks/events.ts'
import type { LiveConversation, Runtime } from '../runtime/feature.ts'
import type { Knowledge } from './knowledge.ts'

/** Gives the model reflexion's note on a command, once in each conversation. */
export class Reminders {
  readonly #runtime: Runtime
  readonly #knowledge: Knowledge
  readonly #handlers = new Map<string, string>()
  readonly #told = new WeakMap<LiveConversation, Set<string>>()

  constructor(runtime: Runtime, knowledge: Knowledge) {
    this.#runtime = runtime
    this.#knowledge = knowledge
  }

  isOn(root: string): boolean {
    const { enabled, reflexion } = this.#runtime.settings.for(root).config.workers
    return enabled && reflexion.enabled
  }

  /** A handler costs each command a trip, so a project has one only while reflexion is on there. */
  follow(root: string): void {
    const { registry } = this.#runtime
    const id = this.#handlers.get(root)
    if (this.isOn(root) === (id !== undefined)) return
    if (id === undefined) {
      const options = { name: 'reflexion', builtin: 'advises' as const, tools: ['Bash'], root }
      this.#handlers.set(
        root,
        registry.register('PreToolUse', (context) => this.#remind(context), HookPriority.Normal, options),
      )
    } else {
      this.#handlers.delete(root)
      registry.unregister(id)
    }
  }

  #remind({ tool, conversation }: HookContext<'PreToolUse'>): HookResult | undefined {
    const window = conversation && this.#runtime.conversations.get(conversation.id)
    const note = window && this.#knowledge.lessonsOf(window.root).fixFor(String(tool.input.command))?.summary
    if (!note) return undefined
    const told = this.#told.get(window) ?? new Set()
    if (told.has(note)) return undefined
    this.#told.set(window, told.add(note))
    return { context: note }
  }
}
