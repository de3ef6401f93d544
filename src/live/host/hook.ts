import { dirname } from 'node:path'
import { messageOf, oneLine } from '../../core/text.ts'
import type { HookHandler } from '../../hooks/events.ts'
import type { Declaration, StartMessage } from '../protocol.ts'
import { send } from './channel.ts'
import { Leftovers } from './leftovers.ts'

const MAX_ERROR_CHARS = 300
const MAX_MESSAGES_PER_SECOND = 50

/** One hook file, inside the hooks' process. */
export class Hook {
  readonly index: number
  readonly source: string
  readonly handlers: (Declaration & { run: HookHandler; timeouts: number })[] = []
  readonly leftovers = new Leftovers()
  /** Why it is out of use. */
  failure?: string
  /** Until it has loaded or failed. */
  loading?: Promise<void>
  /** How far the process's memory has grown while this file's code ran. */
  grownBytes = 0
  #spoken = { second: 0, count: 0 }

  constructor(index: number, { source, failure }: StartMessage['files'][number]) {
    this.index = index
    this.source = source
    this.failure = failure
  }

  /** Takes the file out of use. Only the first reason counts. */
  fail(why: string, isFatal?: boolean): void {
    if (this.failure !== undefined && !isFatal) return
    this.failure ??= why
    send({ kind: 'failed', file: this.index, why: this.failure, isFatal })
  }

  /** Counts one message that the daemon did not ask for. A flood of them would slow every project. */
  maySpeak(): boolean {
    const second = Math.floor(performance.now() / 1000)
    if (second !== this.#spoken.second) this.#spoken = { second, count: 0 }
    return this.failure === undefined && this.#spoken.count++ < MAX_MESSAGES_PER_SECOND
  }

  /** An error in one line, with the place in the user's own code that it came from. */
  describe(error: unknown): string {
    const folder = `${dirname(this.source)}/`
    const [message = ''] = messageOf(error).split('\nRequire stack:')
    const line = oneLine(message.replaceAll(folder, ''), MAX_ERROR_CHARS)
    const frame = error instanceof Error && !message.includes(folder) ? error.stack?.split(folder)[1] : undefined
    const place = frame?.match(/^.+?:\d+/)?.[0]
    return place ? `${line} (${place})` : line
  }
}
