import { isAbsolute } from 'node:path'
import { type Mode, type ToolCall, toMode } from '../core/events.ts'
import { isByPerson, type TranscriptRecord } from './records.ts'

/** A tool call, with where and how it was made. */
export interface PastCall {
  tool: ToolCall
  at?: string
  cwd: string
  root: string
  mode?: Mode
  directories: readonly string[]
}

const MAX_MODE_CHANGES = 1000

/** What the records so far have told of one conversation. Its subagents' records carry its id, and share it. */
export class PastConversation {
  #root?: string
  #directories: readonly string[] = []
  /** With their times, since a subagent's file is read later and names no mode of its own. */
  readonly #modes: { since: string; mode?: Mode }[] = []
  #latest = ''

  note({ cwd, timestamp, permissionMode, attachment }: TranscriptRecord): void {
    if (cwd && isAbsolute(cwd)) this.#root ??= cwd
    this.#directories = attachment?.snapshot?.additionalWorkingDirectories ?? this.#directories
    // What is older than the latest record is a subagent's, and does not change the conversation's mode.
    if (timestamp && timestamp < this.#latest) return
    this.#latest = timestamp ?? this.#latest
    if (permissionMode) this.#changeMode(toMode(permissionMode))
    if (attachment?.type === 'plan_mode') this.#changeMode('plan')
    if (attachment?.type === 'plan_mode_exit') this.#leavePlan()
  }

  callsIn({ type, message, cwd, timestamp: at }: TranscriptRecord): PastCall[] {
    const root = this.#root
    if (type !== 'assistant' || !root || !Array.isArray(message?.content)) return []
    const place = { at, root, cwd: cwd && isAbsolute(cwd) ? cwd : root, directories: this.#directories }
    return message.content.flatMap(({ type: kind, id, name, input }) => {
      return kind === 'tool_use' && id && name && input
        ? { ...place, mode: this.#modeAt(at), tool: { id, name, input } }
        : []
    })
  }

  /** Older clients record no mode, and most people leave it alone. */
  #modeAt(time = this.#latest): Mode | undefined {
    const change = this.#modes.findLast(({ since }) => since <= time)
    return change ? change.mode : 'default'
  }

  #changeMode(mode: Mode | undefined): void {
    if (mode === this.#modeAt()) return
    this.#modes.push({ since: this.#latest, mode })
    if (this.#modes.length > MAX_MODE_CHANGES) this.#modes.shift()
  }

  /** Approving a plan ends plan mode in mid-turn, and the record does not say for which mode. */
  #leavePlan(): void {
    if (this.#modeAt() === 'plan') this.#changeMode(this.#modes.at(-2)?.mode ?? 'default')
  }
}

/** What a person said when the client asked about a call. */
export function answerIn(record: TranscriptRecord): { id: string; approved: boolean } | undefined {
  const { permissionDecision: answer, message } = record
  if (!isByPerson(answer) || !Array.isArray(message?.content)) return undefined
  const id = message.content.find(({ type }) => type === 'tool_result')?.tool_use_id
  return id ? { id, approved: answer?.decision === 'accept' } : undefined
}
