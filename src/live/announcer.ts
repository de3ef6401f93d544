import type { Conversations, LiveConversation } from '../runtime/feature.ts'

/** Tells each window of each matter once. */
export class Announcer {
  readonly #conversations: Conversations
  readonly #told = new WeakMap<LiveConversation, Set<string>>()

  constructor(conversations: Conversations) {
    this.#conversations = conversations
  }

  tellOnce(window: LiveConversation, text: string, key = text): void {
    const told = this.#told.get(window) ?? new Set()
    if (told.has(key)) return
    this.#told.set(window, told.add(key))
    this.#conversations.notify(window.id, { kind: 'log', text })
  }
}
