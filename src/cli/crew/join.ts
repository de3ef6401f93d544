import { text } from 'node:stream/consumers'
import type { Locations } from '../../core/locations.ts'
import { SECOND } from '../../core/units.ts'
import { type Outcome, unwrap } from '../../crew/errors.ts'
import { clientOf } from '../../crew/link.ts'
import { teamLink } from '../../crew/team/link.ts'
import { endpointOf, type Membership, writeMembership } from '../../crew/team/membership.ts'
import { askDaemon } from '../../daemon/client.ts'
import { userLocations } from '../../system/installation.ts'
import { type ReportOptions, report } from '../output.ts'
import { onTerminal, prompt } from '../prompt.ts'
import { unlessHung } from '../unless-hung.ts'

const MOVE_WITHIN_MS = 30 * SECOND

export async function join(url: string, options: ReportOptions): Promise<void> {
  const endpoint = endpointOf(url)
  const token = await readToken()
  const { team, agent } = await clientOf((request) => teamLink(endpoint)({ credential: token }, request))('whoami', {})
  await move(userLocations(), { endpoint, token })
  report(
    options,
    { endpoint, team, agent },
    () => `Joined ${team} as ${agent}. Your windows' folders and status, and what they post, now go to ${endpoint}.`,
  )
}

export async function leave(options: ReportOptions): Promise<void> {
  await move(userLocations(), undefined)
  report(options, { endpoint: 'local' }, () => "This machine's windows are a crew of their own.")
}

/** Never from an argument, which other users of the machine can see. */
async function readToken(): Promise<string> {
  const given =
    process.env.GAFFER_CREW_TOKEN ||
    (onTerminal() ? await prompt('Token: ', { hidden: true }) : await text(process.stdin))
  const token = given.trim()
  if (/^gaffer_token_[0-9a-f]+$/.test(token)) return token
  throw new Error(
    'Give the token from `gaffer crew token issue` at the prompt, on standard input or in GAFFER_CREW_TOKEN.',
  )
}

async function move(locations: Locations, membership: Membership | undefined): Promise<void> {
  writeMembership(locations, membership)
  await unlessHung(locations, askDaemon(locations, 'hello'))
  const outcome = await askDaemon<Outcome>(locations, 'crew.move', {}, { timeoutMs: MOVE_WITHIN_MS })
  if (outcome) unwrap(outcome)
}
