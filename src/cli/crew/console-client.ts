import { CrewError } from '../../crew/errors.ts'
import { clientOf, type Request } from '../../crew/link.ts'
import { ensureDaemon } from '../../daemon/control.ts'
import { userLocations } from '../../system/installation.ts'
import { unlessHung } from '../unless-hung.ts'
import { sendToCrew } from './daemon.ts'

/** The bus ends an error with advice for a model, which knows tools. A person knows commands. */
const ADVICE: [RegExp, string][] = [
  [/See list_agents\.$/, 'See `gaffer crew windows`.'],
  [/See list_(tasks|notes)\.$/, 'See `gaffer crew $1`.'],
  [/See list_channels, or create_channel\.$/, '`gaffer crew call` has list_channels and create_channel.'],
  [/ It takes: [\w, ]+\.$/, ''],
]

/** A person acts with the agent's token, as the standing window `agent/console`. */
export async function sendAsConsole(request: Request): Promise<unknown> {
  const locations = userLocations()
  // A request may wait for a minute, which nobody should spend on a daemon that has hung.
  await unlessHung(locations, ensureDaemon(locations))
  return sendToCrew(locations, 'crew.console', { folder: process.cwd() }, request)
}

export const crew = clientOf((request) =>
  sendAsConsole(request).catch((error: unknown) => {
    if (!(error instanceof CrewError)) throw error
    const message = ADVICE.reduce((text, [advice, reworded]) => text.replace(advice, reworded), error.message)
    throw new CrewError(error.code, message)
  }),
)
