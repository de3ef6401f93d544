import { createHash } from 'node:crypto'
import type { AgentEvent } from '../core/events.ts'
import { messageOf } from '../core/text.ts'
import { strictest } from '../core/verdict.ts'
import type { Execution, Opinion } from '../hooks/executor.ts'
import { GAFFER } from '../runtime/answers.ts'
import type { Approvals } from '../store/approvals.ts'

type CallEvent = AgentEvent<'PreToolUse'>

/** Settles the asks that nobody is there to answer: each is refused, until the user has approved that very call. */
export class Unwatched {
  readonly #approvals: Approvals
  readonly #log: (message: string) => void

  constructor(approvals: Approvals, log: (message: string) => void) {
    this.#approvals = approvals
    this.#log = log
  }

  /** The opinion that stands. If it is still an ask, the call is to be refused. */
  settle(conversation: string, event: CallEvent, { verdict, opinions }: Execution): Opinion | undefined {
    const ask = strictest(opinions)
    if (ask?.verdict !== 'ask') return undefined
    return (
      this.#safely(() => {
        const approval = this.#approvals.find(fingerprintOf(event), conversation)
        if (approval === undefined) return ask
        // An approved call still waits for room, and the approval is kept until then.
        if (verdict === 'hold') return opinions.find((opinion) => opinion.verdict === 'hold')
        this.#approvals.use(approval)
        return { source: GAFFER, verdict: 'allow', reason: `You approved this (${approval}).` } as const
      }) ?? ask
    )
  }

  noteRefusal(id: string, conversation: string, event: CallEvent): void {
    this.#safely(() => this.#approvals.noteRefusal({ id, conversation, fingerprint: fingerprintOf(event) }))
  }

  /** A full disk must not cost a refusal. */
  #safely<T>(work: () => T): T | undefined {
    try {
      return work()
    } catch (error) {
      this.#log(`Approvals are out of reach: ${messageOf(error)}`)
      return undefined
    }
  }
}

/** A command's description and timeout are left out, since the agent words them anew for each try. */
function fingerprintOf({ tool, cwd }: CallEvent): string {
  const identity = [tool.name, cwd, tool.name === 'Bash' ? tool.input.command : tool.input]
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex')
}
