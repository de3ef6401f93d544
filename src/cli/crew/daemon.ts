import type { Locations } from '../../core/locations.ts'
import { SECOND } from '../../core/units.ts'
import { CrewError, type Outcome, unwrap } from '../../crew/errors.ts'
import type { Request } from '../../crew/link.ts'
import { persistently, waitOf } from '../../crew/retry.ts'
import { askDaemon } from '../../daemon/client.ts'
import { ensureDaemon } from '../../daemon/control.ts'
import { unlessHung } from '../unless-hung.ts'

/** Enough for the daemon to give up on a team's server first, and say why. */
const PATIENCE_MS = 20 * SECOND

/** Sends a request through one of the daemon's crew calls, starting a daemon whenever there is none. */
export async function sendToCrew(
  locations: Locations,
  call: 'crew.tool' | 'crew.console' | 'crew.relay',
  sender: object,
  request: Request,
  signal?: AbortSignal,
): Promise<unknown> {
  const attempt = async (sent: Request): Promise<Outcome> => {
    const ask = (): Promise<Outcome | undefined> =>
      askDaemon(locations, call, { ...sender, request: sent }, { timeoutMs: waitOf(sent) + PATIENCE_MS, signal })
    const outcome = await ask()
    if (outcome) return outcome
    await ensureDaemon(locations)
    // A wait is taken up again with what is left of it; anything else at once, however long the start took.
    const again = waitOf(sent) === 0 ? await ask() : undefined
    if (!again) throw new CrewError('unavailable', 'The daemon went away.')
    return again
  }
  return unwrap(await unlessHung(locations, persistently(request, attempt, signal)))
}
