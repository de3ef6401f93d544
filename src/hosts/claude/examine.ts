import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../core/text.ts'
import { isOnPath } from '../../system/programs.ts'
import { converse } from '../install/converse.ts'
import type { Problem, Site } from '../install/installer.ts'
import { PROBE_COMMAND, probePath, throughShell, windowOf } from '../install/probe.ts'
import { fields, list, type Payload } from '../payload.ts'
import { readSettingsFile } from '../settings-file.ts'
import { settingsPaths } from './settings.ts'

const ARRIVE_WITHIN_MS = 5000
const POLL_MS = 50
const STREAMING = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']

/** Opens a conversation in the real client, and sends it no prompt, so no model is called. */
export async function examineMod(site: Site, folder: string): Promise<Problem[]> {
  const blockers = blockersOf(site, folder)
  if (blockers.length > 0 || !isOnPath('claude', site.env)) return blockers
  const conversation = randomUUID()

  async function judge({ response }: Payload): Promise<Problem[]> {
    const commands = list(fields(fields(response).response).commands)
    if (!commands.some((command) => fields(command).name === 'gaffer')) {
      const fix = 'Enable it in `/plugin`, update Claude Code, or run `gaffer install claude --hooks`.'
      return [{ problem: "Claude Code does not load Gaffer's mod.", fix }]
    }
    for (const deadline = Date.now() + ARRIVE_WITHIN_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      if (await windowOf(site.locations, conversation)) return []
    }
    return [{ problem: 'The mod loads, but does not reach the daemon.', fix: 'Run `gaffer install claude`.' }]
  }

  return converse({
    argv: ['claude', ...STREAMING, '--no-session-persistence', '--strict-mcp-config', '--session-id', conversation],
    env: site.env,
    // A headless client trusts the folder that it starts in, and would run a project's hooks unasked.
    cwd: site.locations.state,
    messages: [{ type: 'control_request', request_id: 'doctor', request: { subtype: 'initialize' } }],
    isAnswer: ({ type }) => type === 'control_response',
    use: judge,
  }).catch((error: unknown) => [
    { problem: `Claude Code does not start. ${messageOf(error)}`, fix: 'Run `claude doctor`.' },
  ])
}

export async function examineHooks(site: Site, folder: string, command: unknown): Promise<Problem[]> {
  // Inside a conversation these would speak of that one.
  const env = { ...site.env, GAFFER_MOD_PID: undefined, CLAUDE_PID: undefined, CLAUDE_PROJECT_DIR: folder }
  const faults = await probePath(site.locations, {
    name: 'The PreToolUse hook',
    fix: 'Run `gaffer install claude`.',
    send: throughShell(command, { env, cwd: folder }, (session_id) => {
      return { session_id, cwd: folder, tool_name: 'Bash', tool_input: { command: PROBE_COMMAND } }
    }),
  })
  const unreadable = settingsPaths(site.locations.home, site.env, folder)
    .filter((path) => !readSettingsFile(path))
    .map((path) => ({
      problem: `${path} is not plain JSON, so your rules in it are unknown and nothing is allowed.`,
      fix: 'Put the file right.',
    }))
  return [...blockersOf(site, folder), ...unreadable, ...faults]
}

function blockersOf({ locations, env }: Site, folder: string): Problem[] {
  const settings: Payload = Object.assign({}, ...settingsPaths(locations.home, env, folder).map(readSettingsFile))
  return ['disableAllHooks', 'allowManagedHooksOnly']
    .filter((key) => settings[key] === true)
    .map((key) => ({
      problem: `Claude Code's settings have \`${key}\`, so Gaffer never runs.`,
      fix: 'Take it out, or ask whoever manages those settings to install Gaffer there.',
    }))
}
