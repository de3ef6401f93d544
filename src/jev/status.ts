import { statOf } from '../config/sources.ts'
import { dollars, plural } from '../core/text.ts'
import type { FeatureStatus, Runtime } from '../runtime/feature.ts'
import type { Account } from './account.ts'
import { credentialsPath } from './credentials.ts'
import { capReached } from './judge.ts'
import type { Spend, Spent } from './spend.ts'

export interface Trouble {
  /** For the status line. */
  label: string
  problem: string
  fix: string
}

interface LoggedIn {
  logged_in: true
  base_url: string
  model: string
  daily_usd: number
  today_usd: number
  today: readonly Spent[]
}

export type JevStatus = FeatureStatus & (LoggedIn | { logged_in: false })

const LOG_IN_AGAIN = 'Run `gaffer login` again.'
const OTHERS_BITS = 0o077

/** Why questions go unanswered just now. */
export function troubleOf({ settings }: Runtime, account: Account, spend: Spend): Trouble | undefined {
  const { login, damage } = account
  if (damage) return { label: 'Jev: log in again', problem: `${damage}.`, fix: LOG_IN_AGAIN }
  if (!login) return undefined
  const { daily_usd } = settings.for().config.jev
  if (spend.total() >= daily_usd) {
    const fix = 'Check `jev.daily_usd` in config.toml, or wait for tomorrow.'
    return { label: 'Jev: daily cap spent', problem: `Jev is off, because ${capReached(daily_usd)}.`, fix }
  }
  const { outage } = login.health
  if (!outage) return undefined
  const problem = `Jev is paused, because ${outage.why}.`
  if (outage.kind === 'login') return { label: 'Jev: key refused', problem, fix: `Check the account. ${LOG_IN_AGAIN}` }
  return {
    label: 'Jev: not answering',
    problem,
    fix: `Check ${login.credentials.baseUrl}. Gaffer tries again by itself.`,
  }
}

export function statusOf(runtime: Runtime, account: Account, spend: Spend): JevStatus {
  const trouble = troubleOf(runtime, account, spend)
  const problems = trouble ? [{ problem: trouble.problem, fix: trouble.fix }] : []
  if (!account.login) return { summary: 'Not logged in. `gaffer login` turns it on.', logged_in: false, problems }

  const path = credentialsPath(runtime.locations)
  if ((statOf(path)?.mode ?? 0) & OTHERS_BITS)
    problems.push({ problem: `Other users may read ${path}.`, fix: LOG_IN_AGAIN })
  const { baseUrl, model } = account.login.credentials
  const { daily_usd } = runtime.settings.for().config.jev
  const calls = spend.today().reduce((sum, spent) => sum + spent.calls, 0)
  return {
    summary: `${model} at ${baseUrl}: ${plural(calls, 'call')} today, ${dollars(spend.total())} of ${dollars(daily_usd)}.`,
    logged_in: true,
    base_url: baseUrl,
    model,
    daily_usd,
    today_usd: spend.total(),
    today: spend.today(),
    problems,
  }
}
