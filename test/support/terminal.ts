import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect } from 'vitest'
import { readText } from '../../src/system/files.ts'
import { isAlive } from '../../src/system/processes.ts'
import { CLAUDE, clientEnv, PLUGIN } from './claude.ts'
import { startModel } from './model.ts'

/** CI must have tmux. Elsewhere the tests that need it are skipped without it. */
export const hasTmux = Boolean(process.env.CI) || spawnSync('tmux', ['-V']).status === 0

/** The real client's terminal UI, in a tmux server of its own. */
export async function openTerminal(scratch, { script, plugins = [PLUGIN], mode = 'default' } = {}) {
  const model = await startModel(scratch, script)
  const env = { ...scratch.env, ...clientEnv(model), LANG: 'C.UTF-8' }
  const state = join(scratch.home, '.claude.json')
  scratch.write(state, {
    ...JSON.parse(readText(state) ?? '{}'),
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY.slice(-20)], rejected: [] },
    projects: { [scratch.project]: { hasTrustDialogAccepted: true } },
  })
  // A relative socket path is short however deep the scratch folder lies.
  const tmux = (...args) =>
    spawnSync('tmux', ['-S', 'tmux.sock', ...args], { cwd: scratch.home, env, encoding: 'utf8' }).stdout
  const client = [CLAUDE, '--permission-mode', mode, ...plugins.map((folder) => `--plugin-dir=${folder}`)]
  const pid = Number(
    tmux('new-session', '-dP', '-F', '#{pane_pid}', '-x', '140', '-y', '60', '-c', scratch.project, ...client),
  )
  scratch.defer(async () => {
    if (isAlive(pid)) process.kill(pid, 'SIGKILL')
    tmux('kill-server')
  })

  const screen = () => tmux('capture-pane', '-pJ')
  const terminal = {
    model,
    screen,
    shows: (text) => expect.poll(screen, { interval: 100 }).toMatch(text),
    press: (key) => tmux('send-keys', key),
    async type(text) {
      tmux('send-keys', '-l', text)
      await terminal.shows(text)
      terminal.press('Enter')
    },
  }
  await terminal.shows('❯')
  return terminal
}
