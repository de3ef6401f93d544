import type { AgentEvent } from '../../../core/events.ts'
import { clip } from '../../../core/text.ts'
import { newDecisionId } from '../../../runtime/answers.ts'
import type { Report } from '../../../runtime/wire.ts'

const MAX_KEPT = 2000
const MAX_TEXT_CHARS = 32_000
/** Leaves most of a request for the event that the reports travel with. */
const MAX_BATCH_CHARS = 400_000

/** Reports wait here until the daemon has acknowledged them. It counts one that arrives twice only once. */
export class Outbox {
  readonly sender = newDecisionId()
  #kept: { report: Report; chars?: number }[] = []
  #nextSeq = 0

  get isEmpty(): boolean {
    return this.#kept.length === 0
  }

  add(event: AgentEvent, links: Pick<Report, 'decided' | 'settles'>): void {
    this.#kept.push({ report: { seq: this.#nextSeq++, at: Date.now(), event: shorten(event), ...links } })
    if (this.#kept.length > MAX_KEPT) this.#kept.shift()
  }

  /** The oldest reports that fit in one request. */
  batch(): Report[] {
    const batch: Report[] = []
    let total = 0
    for (const kept of this.#kept) {
      kept.chars ??= JSON.stringify(kept.report).length
      total += kept.chars
      if (total > MAX_BATCH_CHARS && batch.length > 0) break
      batch.push(kept.report)
    }
    return batch
  }

  /** Whether some reports would be left over from the next request, as after an outage. */
  get isBehind(): boolean {
    return this.batch().length < this.#kept.length
  }

  acknowledge(batch: readonly Report[]): void {
    const last = batch.at(-1)?.seq ?? -1
    this.#kept = this.#kept.filter(({ report }) => report.seq > last)
  }
}

/** A record needs neither the whole of a written file nor the user's permission rules. */
function shorten(event: AgentEvent): AgentEvent {
  if ('prompt' in event) return { ...event, prompt: clip(event.prompt, MAX_TEXT_CHARS) }
  if (!('tool' in event)) return event
  const input = Object.entries(event.tool.input).map(([key, value]) => {
    return [key, typeof value === 'string' ? clip(value, MAX_TEXT_CHARS) : value]
  })
  const tool = { ...event.tool, input: Object.fromEntries(input) }
  return event.name === 'PreToolUse'
    ? { ...event, tool, hostRules: undefined, directories: undefined }
    : { ...event, tool }
}
