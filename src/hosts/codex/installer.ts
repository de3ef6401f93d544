import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isOnPath } from '../../system/programs.ts'
import { handlersOf, hookedEvents, removeGroups, setGroups } from '../install/hook-groups.ts'
import type { Installer, Site } from '../install/installer.ts'
import { JsonFile } from '../install/json-file.ts'
import { launcherPath } from '../install/launcher.ts'
import { list } from '../payload.ts'
import { adapter } from './adapter.ts'
import { CodexConfig } from './config.ts'
import { examineServer, examineTrust, TRUST_STEP } from './examine.ts'
import { groupsFor, isOurs } from './hooks.ts'
import { codexFolder } from './rules.ts'

export const installer: Installer = {
  title: 'Codex',

  isPresent: (site) => existsSync(folderOf(site)) || isOnPath('codex', site.env),
  isInstalled: (site) => hookedEvents(hooksOf(site), isOurs).length > 0 || configOf(site).hasOurServer,

  add(site, { autoApprove }) {
    const hooks = hooksOf(site)
    const before = site.plan.read(hooks.path)
    configOf(site).setServer({
      command: launcherPath(site.locations),
      args: ['mcp', '--codex-hooks'],
      // Codex gives a server little but HOME and PATH.
      env_vars: ['CODEX_HOME', 'GAFFER_HOME', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME'],
      tool_timeout_sec: adapter.timeoutMs / 1000,
      default_tools_approval_mode: configOf(site).server?.default_tools_approval_mode ?? 'approve',
    })
    setGroups(hooks, groupsFor(site.locations, autoApprove), isOurs)
    return site.plan.read(hooks.path) === before
      ? []
      : [`Codex: ${TRUST_STEP} Until then it skips them, and says nothing.`]
  },

  remove(site) {
    const hooks = hooksOf(site)
    const shiftsOthers = hookedEvents(hooks, isOurs).some((event) => {
      const handlers = list(hooks.get(['hooks', event])).flatMap(handlersOf)
      return !handlers.slice(handlers.findIndex(isOurs)).every(isOurs)
    })
    removeGroups(hooks, isOurs)
    configOf(site).removeServer()
    return shiftsOthers
      ? ["Codex: it trusts a hook by its place, so approve yours that came after Gaffer's again in `/hooks`."]
      : []
  },

  async examine(site, folder) {
    const config = configOf(site)
    const faults = await Promise.all([examineTrust(site, config, hooksOf(site)), examineServer(site, config, folder)])
    return faults.flat()
  },
}

const folderOf = ({ locations, env }: Site): string => codexFolder(locations.home, env)
const hooksOf = (site: Site): JsonFile => new JsonFile(site.plan, join(folderOf(site), 'hooks.json'))
const configOf = (site: Site): CodexConfig => new CodexConfig(site.plan, join(folderOf(site), 'config.toml'))
