import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { AgentEvent } from '../../core/events.ts'
import { entriesOf } from '../../system/files.ts'
import { fields, list, text } from '../payload.ts'
import { readSettingsFile } from '../settings-file.ts'

const MANAGED_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'

export function claudeFolder(home: string, env: NodeJS.ProcessEnv): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'))
}

/** The files of the settings that hold in a project, from the weakest. */
export function settingsPaths(home: string, env: NodeJS.ProcessEnv, root: string): string[] {
  const dropIns = join(MANAGED_FOLDER, 'managed-settings.d')
  return [
    join(claudeFolder(home, env), 'settings.json'),
    join(root, '.claude/settings.json'),
    join(root, '.claude/settings.local.json'),
    join(claudeFolder(home, env), 'remote-settings.json'),
    join(MANAGED_FOLDER, 'managed-settings.json'),
    ...(existsSync(dropIns) ? entriesOf(dropIns) : [])
      .filter(({ name }) => name.endsWith('.json'))
      .map(({ name }) => join(dropIns, name)),
  ]
}

type Permissions = Pick<AgentEvent<'PreToolUse'>, 'mode' | 'hostRules'>

/** While a file of the user's rules can't be read, the mode is unknown as far as the guard is told. */
export function permissionsOf(home: string, env: NodeJS.ProcessEnv, root: string): Permissions {
  const settings = settingsPaths(home, env, root).map(readSettingsFile)
  const all = (key: string): string[] => settings.flatMap((each) => list(fields(each?.permissions)[key]).map(text))
  return {
    ...(settings.includes(undefined) && { mode: undefined }),
    hostRules: (['deny', 'ask'] as const).flatMap((behavior) => all(behavior).map((rule) => ({ behavior, rule }))),
  }
}
