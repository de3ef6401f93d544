import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { oneLine, plural } from '../../core/text.ts'
import { maskSecrets } from '../../secrets/mask.ts'
import { danglingHooks } from '../audit/hooks.ts'
import { exposedKeyFiles } from '../audit/key-files.ts'
import { unpinnedServers } from '../audit/mcp.ts'
import { broadPermissions } from '../audit/permissions.ts'
import { parseDocument, readSmall } from '../project/documents.ts'
import { listFiles } from '../project/files.ts'
import { gapOf, lineFinder } from '../project/scan.ts'
import type { Finding, Report } from '../worker.ts'
import { emptyReport, type Job, reportOf } from './job.ts'

const IN_BOTH = ['.claude/settings.json', '.codex/config.toml', '.codex/hooks.json', '.cursor/mcp.json']
const IN_PROJECT = [...IN_BOTH, '.claude/settings.local.json', '.mcp.json', '.vscode/mcp.json']
const IN_HOME = [...IN_BOTH, '.claude.json']
const MESSAGE_WIDTH = 300

export interface AuditReport extends Report {
  key_files: number
  /** Findings in agents' settings. */
  settings: number
  /** The settings files that were read. */
  checked: string[]
}

export async function audit(job: Job): Promise<AuditReport> {
  const { root, locations } = job
  const listed = await listFiles(job)
  const keyFiles = exposedKeyFiles(root, listed)

  const own = root === locations.home ? [] : IN_PROJECT
  const files = [...own, ...IN_HOME.map((name) => join(locations.home, name))]
  const audits = files
    .filter((file) => existsSync(resolve(root, file)))
    .map((file) => ({ file, findings: auditSettings(file, job) }))
  const checked = audits.flatMap(({ file, findings }) => (findings ? [file] : []))
  const unread = audits.flatMap(({ file, findings }) => (findings ? [] : [file]))
  const settings = audits.flatMap(({ findings }) => findings ?? [])

  const gaps = [...listed.gaps, ...gapOf(unread, 'malformed or over 1 MB')]
  const counts = { key_files: keyFiles.length, settings: settings.length, checked }
  if (listed.paths.length + checked.length === 0) {
    return { ...emptyReport('Found no file and no agent settings to look at.', gaps), ...counts }
  }
  const keys = `${plural(keyFiles.length, 'exposed key file')} among ${plural(listed.paths.length, 'file')}`
  const risks = `${plural(settings.length, 'risky setting')} in ${plural(checked.length, 'settings file')}`
  const summary = `${keys}; ${checked.length > 0 ? risks : 'no agent settings to look at'}.`
  return { ...reportOf(summary, [...keyFiles, ...settings], gaps), ...counts }
}

function auditSettings(file: string, { root, locations: { home } }: Job): Finding[] | undefined {
  const text = readSmall(resolve(root, file))
  const data = text === undefined ? undefined : parseDocument(file, text)
  if (text === undefined || !data) return undefined
  const lineOf = lineFinder(text)
  return [broadPermissions, unpinnedServers, danglingHooks]
    .flatMap((check) => check({ data, root, home }))
    .map(({ kind, message, value }) => {
      const offset = [JSON.stringify(value), value].map((form) => text.indexOf(form)).find((at) => at >= 0)
      const line = offset === undefined ? undefined : lineOf(offset)
      return { kind, file, line, message: oneLine(maskSecrets(message), MESSAGE_WIDTH) }
    })
}
