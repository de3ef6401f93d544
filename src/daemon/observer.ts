import { include } from '../core/bounded.ts'
import type { AgentEvent } from '../core/events.ts'
import { MAX_CREATED } from '../guard/judgement.ts'
import type { HookExecutor, Raised } from '../hooks/executor.ts'
import { raise } from '../hooks/raise.ts'
import type { Journal } from '../store/journal.ts'
import type { Window } from './window.ts'
import type { Windows } from './windows.ts'

const OUTCOMES = { PostToolUse: 'ran', PostToolUseFailure: 'failed', PermissionDenied: 'refused' } as const

/** Takes the events that no host waits for. */
export class Observer {
  readonly #executor: HookExecutor
  readonly #windows: Windows
  readonly #journal: Journal

  constructor(executor: HookExecutor, windows: Windows, journal: Journal) {
    this.#executor = executor
    this.#windows = windows
    this.#journal = journal
  }

  /** Gaffer's own handlers see one conversation's events in the order in which they happened. */
  observe(window: Window, event: AgentEvent, settles?: string): void {
    const raised = this.absorb(window, event, settles)
    window.observing = window.observing.then(async () => {
      await this.#executor.run(raised, { observed: true })
      if (event.name === 'SessionEnd') this.#windows.close(window)
    })
  }

  /** Notes what an event says of its conversation, and gives the events that it raises. */
  absorb(window: Window, event: AgentEvent, settles?: string): Raised {
    if (event.name === 'UserPromptSubmit') {
      window.prompt = event.prompt
      window.stopBlocks = 0
    }
    if (!('tool' in event)) return raise(event, window.surroundings())

    const call = window.calls.get(event.tool.id)
    if (event.name === 'PreToolUse') return raise(event, window.surroundings(call?.judgement))
    window.calls.delete(event.tool.id)
    const decisionId = call?.id ?? settles
    if (decisionId) this.#journal.settle(decisionId, OUTCOMES[event.name])
    if (call && event.name === 'PostToolUse') include(window.created, call.judgement.creates, MAX_CREATED)
    return raise(event, window.surroundings(call?.judgement))
  }
}
