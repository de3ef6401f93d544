import type { AgentEvent, Conversation, ToolCall, ToolResult } from '../core/events.ts'
import type { Judgement } from '../guard/judgement.ts'

export const GUARD = 'Guard'
/** Speaks for the runtime itself, where no handler does. */
export const GAFFER = 'Gaffer'

/** What a person types after `gaffer why` or `gaffer approve`. */
export function newDecisionId(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, '0')
}

export function lineOf(source: string, reason: string): string {
  return `${source}: ${reason}`
}

export function isUnwatched({ canAsk }: Conversation, { mode }: Pick<AgentEvent, 'mode'>): boolean {
  return !canAsk || mode === 'bypassPermissions' || mode === 'dontAsk'
}

/** What the agent reads in place of a question that nobody is there to answer. */
export function refusalLine(line: string, id: string): string {
  return (
    `${line} Nobody is here to confirm it, so it did not run. Take a way that loses nothing, and don't work ` +
    `around this check. If it really is needed, stop and ask the user to run \`gaffer approve ${id}\` in their own terminal.`
  )
}

/** The command or the path that a call is about. */
export function subjectOf({ input }: ToolCall): string {
  const subject = input.command ?? input.file_path ?? input.notebook_path ?? input.path
  return typeof subject === 'string' ? subject : JSON.stringify(input)
}

/** An `&` that is no part of `&&`, `2>&1`, `&>` or `|&`. */
const DETACHES = /(?<![&<>|])&(?![&>])/

/** Whether a call that has come back has left its processes running. */
export function goesOn(tool: ToolCall, { ok, interrupted, background }: ToolResult): boolean {
  return background === true || (ok && !interrupted && DETACHES.test(subjectOf(tool)))
}

/** An allow stands only when the mode and the host's rules permit one, and the settings can be relied on. */
export function withheld(judgement: Judgement, problems: readonly string[]): string | undefined {
  if (problems.length > 0) return `Nothing is allowed until this is put right. ${problems[0]}`
  return judgement.allowable ? undefined : 'This mode, or one of your permission rules, leaves the call to you.'
}
