import { leavesOf, tableAt } from '../project/documents.ts'
import type { Fault, SettingsFile } from './settings-file.ts'

const ANY_COMMAND = /^(?:\*|Bash|Bash\(:?\*{0,2}\))$/
/** With any arguments, each of these can do anything. */
const OPEN_PROGRAM =
  /^Bash\((?:sudo|(?:ba|z)?sh|python3?|node|perl|ruby|eval|env|xargs|npx|bunx|uvx|rm|curl|wget|ssh)(?: -\w+)?(?::| )?\*\)$/
const ANY_FILE = /^(?:Read|Edit|Write)\((?:\/\/|~\/)\*\*(?:\/\*)?\)$/
const WHOLE_FOLDER = /^(?:\/|~\/?)$/

export function broadPermissions({ data, home }: SettingsFile): Fault[] {
  const permissions = tableAt(data, 'permissions')
  const faults: Fault[] = []
  const add = (value: string, message: string): void => void faults.push({ kind: 'permission', value, message })

  for (const rule of leavesOf(permissions.allow)) {
    if (ANY_COMMAND.test(rule)) add(rule, `The rule ${rule} allows every command.`)
    else if (OPEN_PROGRAM.test(rule)) add(rule, `The rule ${rule} allows a program that can do anything.`)
    else if (ANY_FILE.test(rule)) add(rule, `The rule ${rule} reaches far beyond the project.`)
  }
  for (const folder of leavesOf(permissions.additionalDirectories)) {
    if (WHOLE_FOLDER.test(folder) || folder === home) add(folder, `All of ${folder} counts as part of the project.`)
  }
  if (permissions.defaultMode === 'bypassPermissions') add('bypassPermissions', 'No permission is ever asked for.')
  if (data.enableAllProjectMcpServers === true) {
    add('enableAllProjectMcpServers', 'Every MCP server that a project names starts unasked.')
  }
  if (data.sandbox_mode === 'danger-full-access') add('danger-full-access', 'Commands run with no sandbox.')
  return faults
}
