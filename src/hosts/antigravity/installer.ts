import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isOnPath } from '../../system/programs.ts'
import { handlersOf } from '../install/hook-groups.ts'
import { hookCommand, type Installer, type Site } from '../install/installer.ts'
import { JsonFile } from '../install/json-file.ts'
import { LAUNCHER_NAME } from '../install/launcher.ts'
import { addServer, removeServer } from '../install/mcp-server.ts'
import { UnreadableFile } from '../install/plan.ts'
import { PROBE_COMMAND, probePath, throughShell } from '../install/probe.ts'
import { fields } from '../payload.ts'
import { adapter } from './adapter.ts'

const KEY = 'gaffer'
/** `~/.gemini` alone may be Gemini CLI's. */
const OWN_FOLDERS = ['config', 'antigravity', 'antigravity-cli', 'antigravity-ide']
const NO_OPINION = `echo '{"decision":"allow"}'`

export const installer: Installer = {
  title: 'Antigravity',

  isPresent: ({ locations, env }) =>
    OWN_FOLDERS.some((name) => existsSync(join(locations.home, '.gemini', name))) || isOnPath('agy', env),
  isInstalled,

  add(site, { autoApprove }) {
    const hooks = fileOf(site, 'hooks.json')
    if (hooks.get([KEY]) !== undefined && !isInstalled(site)) {
      throw new UnreadableFile(hooks.path, `it has a "${KEY}" that Gaffer did not put there`)
    }
    const handler = (event: string, suffix = ''): object => {
      const command = hookCommand(site.locations, 'antigravity', event) + suffix
      return { type: 'command', command, timeout: adapter.timeoutMs / 1000 }
    }
    // A hook that can't start would deny every tool, as when the package has been removed.
    const beforeTool = handler('PreToolUse', `${autoApprove ? ' --auto-approve' : ''} || ${NO_OPINION}`)
    const entry = {
      SessionStart: [handler('SessionStart')],
      PreInvocation: [handler('PreInvocation')],
      PreToolUse: [{ matcher: '.*', hooks: [beforeTool] }],
      PostToolUse: [{ matcher: '.*', hooks: [handler('PostToolUse')] }],
      Stop: [handler('Stop')],
    }
    hooks.set([KEY], entry, `hooks for ${Object.keys(entry).join(', ')}`)
    addServer(fileOf(site, 'mcp_config.json'), site.locations)
    return ['Antigravity: start it afresh.']
  },

  remove(site) {
    if (isInstalled(site)) fileOf(site, 'hooks.json').remove([KEY], "Gaffer's hooks")
    removeServer(fileOf(site, 'mcp_config.json'))
    return []
  },

  examine(site, folder) {
    const [handler] = handlersOf(fileOf(site, 'hooks.json').get([KEY, 'PreToolUse', 0]))
    const toolCall = { name: 'run_command', args: { CommandLine: PROBE_COMMAND, Cwd: folder } }
    return probePath(site.locations, {
      name: 'The PreToolUse hook',
      fix: 'Run `gaffer install antigravity`.',
      send: throughShell(fields(handler).command, { env: site.env }, (conversationId) => {
        return { conversationId, workspacePaths: [folder], toolCall }
      }),
    })
  },
}

function fileOf({ plan, locations }: Site, name: string): JsonFile {
  return new JsonFile(plan, join(locations.home, '.gemini/config', name))
}

function isInstalled(site: Site): boolean {
  return JSON.stringify(fileOf(site, 'hooks.json').get([KEY]) ?? '').includes(LAUNCHER_NAME)
}
