import { join } from 'node:path'
import { shortHash } from '../../core/hash.ts'
import { plural } from '../../core/text.ts'
import { listFiles } from '../project/files.ts'
import { scanFiles } from '../project/scan.ts'
import { readVersioned, writeVersioned } from '../saved.ts'
import { examine, SECRET } from '../security/examine.ts'
import type { Report } from '../worker.ts'
import { emptyReport, type Job, reportOf } from './job.ts'

const ACCEPTING = 'If these are harmless, `gaffer workers run security --baseline` accepts them.'

export interface SecurityReport extends Report {
  /** Text files covered, and how many files had changed and were read again. */
  files: number
  read: number
  /** Neither counts what the baseline holds. */
  secrets: number
  dangers: number
  baselined: number
}

export async function security(job: Job): Promise<SecurityReport> {
  const listed = await listFiles(job)
  const { results, read, gaps: missed } = scanFiles(job, 'security', listed.paths, examine)
  const gaps = [...listed.gaps, ...missed]
  const all = [...results].flatMap(([file, hits]) => hits.map((hit) => ({ file, ...hit })))

  const known = baselineOf(job, all)
  const fresh = all.filter(({ fingerprint }) => !known.has(fingerprint)).map(({ fingerprint, ...finding }) => finding)
  const secrets = fresh.filter(({ kind }) => kind === SECRET)
  const dangers = fresh.filter(({ kind }) => kind !== SECRET)
  const baselined = all.length - fresh.length
  const counts = { files: results.size, read, secrets: secrets.length, dangers: dangers.length, baselined }
  if (results.size === 0) return { ...emptyReport('Found no text file to look at.', gaps), ...counts }

  const found = `${plural(secrets.length, 'possible secret')} and ${plural(dangers.length, 'dangerous line')}`
  const summary = `${found} in ${plural(results.size, 'file')}${baselined > 0 ? `, besides ${baselined} in the baseline` : ''}.`
  const report = reportOf(summary, [...secrets, ...dangers], gaps)
  return { ...report, details: [...report.details, ...(fresh.length > 0 ? [ACCEPTING] : [])], ...counts }
}

/** The baseline is the user's decision, so it lies apart from the output that the cache worker may remove. */
function baselineOf({ root, locations, baseline }: Job, found: { fingerprint: string }[]): Set<string> {
  const file = join(locations.state, 'workers', 'baselines', `${shortHash(root)}.json`)
  if (baseline) writeVersioned(file, { root, fingerprints: found.map(({ fingerprint }) => fingerprint) })
  return new Set(readVersioned<{ fingerprints: string[] }>(file)?.fingerprints)
}
