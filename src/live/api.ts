import type { Inquiry, Question, Ruling } from '../core/judge.ts'
import type { EventName, HookHandler } from '../hooks/events.ts'

export interface HandlerOptions {
  /** Higher runs earlier. `HookPriority.Normal` when left out. */
  priority?: number
  /** Only calls of these tools, such as `['Bash', 'WebFetch']`. */
  tools?: readonly string[]
  /** How long the handler may take. 5000 when left out. */
  timeoutMs?: number
  /** Tells apart the handlers of one file. */
  name?: string
}

/**
 * What a hook file's default export is handed.
 *
 * @example
 * export default (gaffer: Gaffer) => {
 *   gaffer.on('PreEdit', ({ file }) => {
 *     if (file.path.endsWith('.lock')) return { verdict: 'deny', reason: 'Lock files are generated.' }
 *   })
 * }
 */
export interface Gaffer {
  /** The project's folder, which is also the working folder. */
  readonly root: string
  /** Adds a handler. Call it while the file loads. */
  on<E extends EventName>(event: E, handler: HookHandler<E>, options?: HandlerOptions): void
  /** Shows a line to the person, and not to the model. */
  tell(text: string): void
  readonly jev: {
    /** Resolves with `{ ok: false, why }` when Jev can't answer. Secrets are masked before anything leaves. */
    ask<const Q extends Record<string, Question>>(
      inquiry: Pick<Inquiry<Q>, 'state' | 'questions' | 'deadlineMs'>,
    ): Promise<Ruling<Q>>
  }
}
