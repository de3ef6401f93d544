import { dollars, oneLine, printable } from '../../../core/text.ts'
import type { Verdict } from '../../../core/verdict.ts'
import type { Reply } from '../../../runtime/wire.ts'
import type { Client } from './client.ts'

const MAX_RECENT = 12
const REDRAW_AFTER_MS = 100
const SUBJECT_WIDTH = 70
const LINE_WIDTH = 160

const LABELS = { allow: 'allowed', ask: 'asked', deny: 'stopped' } as const

/** What the person sees of Gaffer in one window: the status line, `/gaffer`, and warnings. */
export class Display {
  usd = 0
  readonly #client: Client
  readonly #counts: Record<Verdict, number> = { allow: 0, ask: 0, deny: 0, pass: 0, hold: 0 }
  readonly #notes = new Map<string, string>()
  readonly #told = new Set<string>()
  #recent: { subject: string; reply: Reply }[] = []
  #isRedrawDue = false

  constructor(client: Client) {
    this.#client = client
  }

  count(subject: string, reply: Reply): void {
    this.#counts[reply.verdict]++
    this.#recent = [...this.#recent.slice(1 - MAX_RECENT), { subject, reply }]
    this.#redraw()
  }

  /** Sets one part of the status line, or with no text removes it. */
  note(key: string, text?: string): void {
    if (this.#notes.get(key) === text) return
    if (text === undefined) this.#notes.delete(key)
    else this.#notes.set(key, text)
    this.#redraw()
  }

  tell(text: string): void {
    this.#client.log(printable(text))
  }

  tellOnce(text: string, key = text): void {
    if (!this.#told.has(key)) this.tell(text)
    this.#told.add(key)
  }

  statusLine(): string {
    const counts = Object.entries(LABELS).flatMap(([verdict, label]) => {
      const count = this.#counts[verdict as Verdict]
      return count > 0 ? [`${count} ${label}`] : []
    })
    const spend = this.usd > 0 ? [`Jev ${dollars(this.usd)}`] : []
    const notes = [...this.#notes.values()].map((text) => oneLine(text, LINE_WIDTH))
    return [...counts, ...spend, ...notes].join(' · ') || 'watching'
  }

  /** The text of `/gaffer`. It is drawn as Markdown, so the agent's words go in an indented block. */
  summary(): string {
    if (this.#recent.length === 0) return `${this.statusLine()}. No command has been judged in this conversation yet.`
    const rows = this.#recent.flatMap(({ subject, reply }) => [
      `    ${reply.verdict.padEnd(5)}  ${reply.id}  ${oneLine(subject, SUBJECT_WIDTH)}`,
      `           ${oneLine(reply.line, LINE_WIDTH)}`,
    ])
    return [this.statusLine(), '', ...rows, '', '`gaffer why ID` explains one; `gaffer log` lists more.'].join('\n')
  }

  /** Drawing is put off, so that it is never part of a verdict's time. */
  #redraw(): void {
    if (this.#isRedrawDue) return
    this.#isRedrawDue = true
    this.#client.after(REDRAW_AFTER_MS, () => {
      this.#isRedrawDue = false
      this.#client.status(this.statusLine())
    })
  }
}
