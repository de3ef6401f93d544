import type { Client } from './client.ts'
import { Permissions } from './permissions.ts'
import { Session } from './session.ts'

/** What one client process keeps from event to event. `/clear` and a resume begin a new conversation in it. */
export class Sessions {
  readonly permissions = new Permissions()
  #canAsk = false
  #current?: { id: string; session: Promise<Session> }

  /** The conversation of that id, or without one the conversation that is going on. */
  async get(client: Client, id?: string): Promise<Session> {
    id ??= this.#current?.id ?? (await client.conversationId())
    if (this.#current?.id !== id) {
      void this.end(client)
      const opening = { id, session: Session.open(client, id, this.#canAsk) }
      this.#current = opening
      // The next event tries again, so that one failure does not turn the guard off for the whole conversation.
      opening.session.catch(() => {
        if (this.#current === opening) this.#current = undefined
      })
    }
    return this.#current.session
  }

  /** A person is at the terminal, or has attached from an editor or an app. */
  async noteWatcher(): Promise<void> {
    this.#canAsk = true
    const session = await this.#current?.session.catch(() => undefined)
    if (session) session.conversation.canAsk = true
  }

  async end(client: Client): Promise<void> {
    const ending = this.#current
    this.#current = undefined
    const session = await ending?.session.catch(() => undefined)
    await session?.end(client)
  }
}
