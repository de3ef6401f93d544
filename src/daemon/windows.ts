import type { Conversation } from '../core/events.ts'
import { messageOf } from '../core/text.ts'
import { HOUR } from '../core/units.ts'
import type { Conversations, LiveConversation } from '../runtime/feature.ts'
import type { Notice } from '../runtime/wire.ts'
import { hasEnded } from '../system/processes.ts'
import { Window } from './window.ts'

type Watcher = (conversation: LiveConversation) => void

const FORGET_AFTER_MS = HOUR
const MAX_WINDOWS = 1000

/** The conversations that are going on. */
export class Windows implements Conversations {
  readonly #windows = new Map<string, Window>()
  readonly #onOpen: Watcher[] = []
  readonly #onClose: Watcher[] = []
  readonly #onListen: Watcher[] = []
  readonly #log: (message: string) => void

  constructor(log: (message: string) => void) {
    this.#log = log
  }

  get(id: string): Window | undefined {
    return this.#windows.get(id)
  }

  all(): Window[] {
    return [...this.#windows.values()]
  }

  onOpen(watcher: Watcher): void {
    this.#onOpen.push(watcher)
  }

  onClose(watcher: Watcher): void {
    this.#onClose.push(watcher)
  }

  onListen(watcher: Watcher): void {
    this.#onListen.push(watcher)
  }

  /** As `Window.listen`. */
  listen(window: Window, ms: number, signal: AbortSignal): Promise<void> {
    const wasListening = window.listening
    const news = window.listen(ms, signal)
    if (!wasListening) this.#tell(this.#onListen, window)
    return news
  }

  notify(id: string, notice: Notice): void {
    this.#windows.get(id)?.notify(notice)
  }

  /** The window of a conversation that has just been heard from. */
  touch(conversation: Conversation): Window {
    const known = this.#windows.get(conversation.id)
    if (known) {
      const { root, canAsk, pid = known.pid } = conversation
      return Object.assign(known, { root, canAsk, pid, lastSeen: Date.now() })
    }
    if (this.#windows.size >= MAX_WINDOWS) this.close(this.all().reduce((a, b) => (b.lastSeen < a.lastSeen ? b : a)))
    const window = new Window(conversation)
    this.#windows.set(window.id, window)
    this.#tell(this.#onOpen, window)
    return window
  }

  close(window: Window): void {
    if (this.#windows.get(window.id) !== window) return
    this.#windows.delete(window.id)
    window.stir()
    this.#tell(this.#onClose, window)
  }

  /** Closes the windows whose host has died, or that have long been silent. */
  sweep(now = Date.now()): void {
    for (const window of this.#windows.values()) {
      const died = window.pid !== undefined && hasEnded(window.pid)
      // A window that listens is silent only because the machine has slept.
      const isSilent = !window.listening && now - window.lastSeen > FORGET_AFTER_MS
      if (died || isSilent) this.close(window)
    }
  }

  #tell(watchers: Watcher[], window: Window): void {
    for (const watcher of watchers) {
      try {
        watcher(window)
      } catch (error) {
        this.#log(`A feature failed as a window opened or closed: ${messageOf(error)}`)
      }
    }
  }
}
