import { BUILD } from '../../core/build.ts'
import { messageOf, plural } from '../../core/text.ts'
import { isOnPath } from '../../system/programs.ts'
import { converse } from '../install/converse.ts'
import type { Problem, Site } from '../install/installer.ts'
import type { JsonFile } from '../install/json-file.ts'
import { PROBE_COMMAND, probePath } from '../install/probe.ts'
import { fields, list, type Payload, parseFields, text } from '../payload.ts'
import type { CodexConfig } from './config.ts'
import { HOOK_TOOL } from './hook-tool.ts'
import { isOurs } from './hooks.ts'

export const TRUST_STEP = "Start `codex`, type `/hooks`, and trust Gaffer's hooks."
const QUESTION = 'question'
const clientInfo = { name: 'gaffer-doctor', version: BUILD.version }

/** Both Codex's app server and an MCP server take this. */
function askingFor(method: string, params: object): { messages: object[]; isAnswer(line: Payload): boolean } {
  const greeting = { clientInfo, protocolVersion: '2025-06-18', capabilities: {} }
  const messages = [
    { jsonrpc: '2.0', id: 'greeting', method: 'initialize', params: greeting },
    { jsonrpc: '2.0', id: QUESTION, method, params },
  ]
  return { messages, isAnswer: ({ id }) => id === QUESTION }
}

/** Only Codex can say whether it trusts a hook as the hook now stands. */
export async function examineTrust({ env, locations }: Site, config: CodexConfig, hooks: JsonFile): Promise<Problem[]> {
  if (!isOnPath('codex', env)) {
    const hasTrustedAny = Object.keys(fields(fields(config.settings.hooks).state)).some((key) =>
      key.startsWith(hooks.path),
    )
    return hasTrustedAny ? [] : [{ problem: "Codex has not been told to trust Gaffer's hooks.", fix: TRUST_STEP }]
  }
  return converse({
    // Plugins would be fetched from the network.
    argv: ['codex', '-c', 'features.plugins=false', 'app-server'],
    env,
    ...askingFor('hooks/list', { cwds: [locations.home] }),
    use: ({ result }) => faultsOf(fields(list(fields(result).data)[0])),
  }).catch((error: unknown) => [{ problem: `Codex does not start. ${messageOf(error)}`, fix: 'Run `codex doctor`.' }])
}

function faultsOf({ hooks, warnings }: Payload): Problem[] {
  const ours = list(hooks).map(fields).filter(isOurs)
  if (!ours.some(({ eventName }) => eventName === 'preToolUse')) {
    const problem = ["Codex does not load Gaffer's hooks.", ...list(warnings).map(text)].join(' ')
    return [{ problem, fix: 'Update Codex, and see that `features.hooks` is not off in its config.toml.' }]
  }
  const skipped = ours.filter(
    ({ enabled, trustStatus }) => !enabled || !['trusted', 'managed'].includes(text(trustStatus)),
  )
  const problem = `Codex skips ${plural(skipped.length, 'hook')} of Gaffer's as untrusted or turned off.`
  return skipped.length > 0 ? [{ problem, fix: TRUST_STEP }] : []
}

/** Starts the server as Codex does, and calls the tool that the hooks call. */
export async function examineServer({ env, locations }: Site, config: CodexConfig, folder: string): Promise<Problem[]> {
  const { command, args, env_vars, enabled } = config.server ?? {}
  if (enabled === false) {
    return [
      {
        problem: 'The server that takes the hooks is turned off.',
        fix: `Take \`enabled = false\` out of ${config.path}.`,
      },
    ]
  }
  const passed = ['HOME', 'PATH', ...list(env_vars).map(text)]
  return probePath(locations, {
    name: 'The MCP server that takes the hooks',
    fix: 'Run `gaffer install codex`.',
    send(session_id, judge) {
      const payload = { session_id, cwd: folder, tool_name: 'Bash', tool_input: { command: PROBE_COMMAND } }
      return converse({
        argv: [command, ...list(args)].map(String),
        env: Object.fromEntries(passed.map((name) => [name, env[name]])),
        cwd: folder,
        ...askingFor('tools/call', { name: HOOK_TOOL, arguments: { event: 'PreToolUse', payload } }),
        use: ({ result }) => judge(parseFields(text(fields(list(fields(result).content)[0]).text))),
      })
    },
  })
}
