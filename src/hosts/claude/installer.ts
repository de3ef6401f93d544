import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../system/installation.ts'
import { isOnPath } from '../../system/programs.ts'
import { type HookGroup, hookedEvents, ourHandlers, removeGroups, setGroups } from '../install/hook-groups.ts'
import { hookCommand, type Installer, type Site } from '../install/installer.ts'
import { JsonFile } from '../install/json-file.ts'
import { runsLauncher } from '../install/launcher.ts'
import { addServer, removeServer } from '../install/mcp-server.ts'
import { UnreadableFile } from '../install/plan.ts'
import { adapter } from './adapter.ts'
import { examineHooks, examineMod } from './examine.ts'
import { claudeFolder } from './settings.ts'

/** Each costs a process, so these are the ones that Gaffer's features and its hooks' own events need. */
const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionDenied',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'SessionEnd',
]
const GOES_IDLE = ['SessionStart', 'Stop']
/** A little longer than the watcher lives. */
const WATCHER_TIMEOUT_S = 15_000
const HELP_WITHIN_MS = 10_000
const HOME_SETTING = ['env', 'GAFFER_HOME']

export const installer: Installer = {
  title: 'Claude Code',

  isPresent: (site) => existsSync(folderOf(site)) || isOnPath('claude', site.env),
  isInstalled: (site) => hasMod(site) || hasHooks(site),

  add(site, { hooks }) {
    const settings = settingsOf(site)
    if (hooks ?? needsHooks(site)) {
      removeMod(site)
      setGroups(settings, groupsFor(site), runsLauncher)
      addServer(serversOf(site), site.locations)
    } else {
      removeHooks(site)
      const isUsersLink = !hasMod(site) && site.plan.readLink(modPath(site)) !== undefined
      if (isUsersLink) throw new UnreadableFile(modPath(site), 'Gaffer did not put it there')
      // A link, so that the mod is always as new as the package.
      site.plan.link(modPath(site), join(packageRoot(), 'plugin'), "a link to Gaffer's mod")
      const isUsers = settings.get(HOME_SETTING) !== undefined && !settings.isOurs(HOME_SETTING)
      if (site.env.GAFFER_HOME && !isUsers)
        settings.set(HOME_SETTING, site.locations.config, 'GAFFER_HOME, for the mod')
    }
    return ['Claude Code: start it afresh.']
  },

  remove(site) {
    removeMod(site)
    removeHooks(site)
    return []
  },

  async examine(site, folder) {
    const [hook] = ourHandlers(settingsOf(site), 'PreToolUse', runsLauncher)
    return [
      ...(hasMod(site) ? await examineMod(site, folder) : []),
      ...(hook ? await examineHooks(site, folder, hook.command) : []),
    ]
  },
}

const folderOf = ({ locations, env }: Site): string => claudeFolder(locations.home, env)
const settingsOf = (site: Site): JsonFile => new JsonFile(site.plan, join(folderOf(site), 'settings.json'))
const serversOf = ({ plan, locations, env }: Site): JsonFile =>
  new JsonFile(plan, join(env.CLAUDE_CONFIG_DIR || locations.home, '.claude.json'))
/** The client loads any plugin that it finds among the user's skills. */
const modPath = (site: Site): string => join(folderOf(site), 'skills/gaffer')
const hasMod = (site: Site): boolean => site.plan.readLink(modPath(site))?.endsWith('/plugin') ?? false
const hasHooks = (site: Site): boolean => hookedEvents(settingsOf(site), runsLauncher).length > 0

/** What is installed stays. At a first install the client is asked. */
function needsHooks(site: Site): boolean {
  return !hasMod(site) && (hasHooks(site) || !loadsMods(site))
}

/** A client that is not on PATH belongs to an editor or an app, which keeps it new. */
function loadsMods({ env }: Site): boolean {
  const { error, stdout } = spawnSync('claude', ['plugin', '--help'], {
    env,
    encoding: 'utf8',
    timeout: HELP_WITHIN_MS,
    killSignal: 'SIGKILL',
  })
  return error !== undefined || /\bmods?\b/.test(stdout)
}

function groupsFor({ locations }: Site): Record<string, HookGroup> {
  const groupOf = (event: string): HookGroup => {
    // The default was once a minute, which a wait for room would outlast.
    const timeout = event === 'PreToolUse' ? { timeout: adapter.timeoutMs / 1000 } : {}
    const command = hookCommand(locations, 'claude', event)
    const watcher = { type: 'command', command: `${command} --rewake`, asyncRewake: true, timeout: WATCHER_TIMEOUT_S }
    return { hooks: [{ type: 'command', command, ...timeout }, ...(GOES_IDLE.includes(event) ? [watcher] : [])] }
  }
  return Object.fromEntries(EVENTS.map((event) => [event, groupOf(event)]))
}

function removeMod(site: Site): void {
  if (hasMod(site)) site.plan.remove(modPath(site), "the link to Gaffer's mod")
  const settings = settingsOf(site)
  if (settings.isOurs(HOME_SETTING)) settings.remove(HOME_SETTING, 'GAFFER_HOME')
}

function removeHooks(site: Site): void {
  if (hasHooks(site)) removeServer(serversOf(site))
  removeGroups(settingsOf(site), runsLauncher)
}
