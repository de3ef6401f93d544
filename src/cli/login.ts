import { join } from 'node:path'
import { switchOn } from '../config/edit.ts'
import { CONFIG_FILE, loadSettings } from '../config/load.ts'
import type { Locations } from '../core/locations.ts'
import { Connection } from '../jev/connection.ts'
import {
  type Credentials,
  checked,
  credentialsPath,
  DEFAULT_BASE_URL,
  DEFAULT_MODEL,
  writeCredentials,
} from '../jev/credentials.ts'
import type { Failure } from '../jev/health.ts'
import { userLocations } from '../system/installation.ts'
import { type ReportOptions, report } from './output.ts'
import { confirm, onTerminal, prompt } from './prompt.ts'

export interface LoginOptions extends ReportOptions {
  baseUrl?: string
  model?: string
}

const TRIAL_DEADLINE_MS = 4000

export async function login(options: LoginOptions): Promise<void> {
  const locations = userLocations()
  const server = checked({ baseUrl: options.baseUrl ?? DEFAULT_BASE_URL, model: options.model ?? DEFAULT_MODEL })
  const credentials = checked({ ...server, key: await keyFor(server) })
  const failure = await tryOut(credentials)
  if (failure?.kind === 'login') throw new Error(`Nothing was stored, because ${failure.why}.`)
  writeCredentials(locations, credentials)

  const { baseUrl, model } = credentials
  report(options, { logged_in: true, base_url: baseUrl, model, checked: !failure }, () =>
    [
      `Logged in to ${model} at ${baseUrl}. Stored in ${credentialsPath(locations)}.`,
      ...(failure ? [`The login could not be checked, because ${failure.why}.`] : []),
      'Unknown commands, their scripts, and the prompt and closing message of a doubtful turn now go there, with secrets masked.',
    ].join('\n'),
  )
  if (onTerminal() && !options.json) await offerRouter(locations)
}

async function keyFor({ baseUrl }: Credentials): Promise<string | undefined> {
  const needed = baseUrl === DEFAULT_BASE_URL
  const question = needed ? 'Jev key: ' : `Key for ${baseUrl} (Enter for none): `
  const key = process.env.TYPESAFE_API_KEY?.trim() || (onTerminal() ? await prompt(question, { hidden: true }) : '')
  if (!key && needed) throw new Error('Jev needs a key. Set TYPESAFE_API_KEY, or log in from a terminal to be asked.')
  return key || undefined
}

async function tryOut(credentials: Credentials): Promise<Failure | undefined> {
  const connection = new Connection(credentials)
  const { failure } = await connection.ping(TRIAL_DEADLINE_MS)
  connection.close()
  return failure
}

async function offerRouter(locations: Locations): Promise<void> {
  const { config, problems } = loadSettings(locations)
  if (config.router.enabled || problems.length > 0) return
  console.error('\nThe router sends every prompt to Jev, and picks a smaller model when that saves money.')
  if (!(await confirm('Turn it on?'))) return
  const path = join(locations.config, CONFIG_FILE)
  switchOn(path, 'router', 'enabled')
  console.error(`Set router.enabled = true in ${path}.`)
}
