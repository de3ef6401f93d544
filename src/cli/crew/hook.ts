import { CrewError, isRefusal } from '../../crew/errors.ts'
import { callableTool, HELPER_EVENTS, Helper, WATCH_SECONDS } from '../../crew/helper.ts'
import { userLocations } from '../../system/installation.ts'
import { parseJsonObject } from '../json-argument.ts'
import { type ReportOptions, report } from '../output.ts'
import { sendToCrew } from './daemon.ts'

export interface HookOptions extends ReportOptions {
  binding: string
  event: string
  host?: string
  tool?: string
  args?: string
  seconds?: number
}

/** The status with which an asyncRewake hook wakes its window. */
const WAKE = 2

export async function hook(options: HookOptions): Promise<void> {
  const event = HELPER_EVENTS.find((known) => known === options.event)
  if (!event)
    throw new CrewError('invalid', `Unknown event "${options.event}". It must be one of ${HELPER_EVENTS.join(', ')}.`)
  const call =
    event === 'call'
      ? { tool: callableTool(options.tool), args: parseJsonObject('--args', options.args ?? '{}') }
      : undefined

  const locations = userLocations()
  const helper = Helper.for(locations, options.binding, (conversation, identity, request, signal) =>
    sendToCrew(locations, 'crew.relay', { conversation, identity }, request, signal),
  )
  if (event === 'status') {
    return report(
      options,
      typeof helper === 'string' ? Helper.explain(helper) : await helper.status(),
      ({ explanation }) => explanation,
    )
  }
  if (typeof helper === 'string') return

  try {
    if (event === 'session_start') printContext(options.host ?? helper.host, await helper.start())
    else if (event === 'watch') printWake(await helper.watch(options.seconds ?? WATCH_SECONDS))
    else if (event !== 'call') await helper.report(event)
    else if (call) console.log(JSON.stringify(await helper.call(call.tool, call.args)))
  } catch (error) {
    // A host shows a failing hook to its user, who can do nothing about these. `status` explains them.
    if (call && !isRefusal(error)) throw error
  }
}

function printContext(host: string, text: string | undefined): void {
  if (text === undefined) return
  const context =
    host === 'antigravity'
      ? { injectSteps: [{ systemMessage: { systemMessage: text } }] }
      : { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } }
  console.log(JSON.stringify(context))
}

function printWake(text: string | undefined): void {
  if (text === undefined) return
  console.error(text)
  process.exitCode = WAKE
}
