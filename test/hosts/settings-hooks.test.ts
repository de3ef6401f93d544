import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PLUGIN, runClaude } from '../support/claude.ts'
import { scratch } from '../support/fixtures.ts'
import { bash, tool } from '../support/model.ts'
import { hasTmux, openTerminal } from '../support/terminal.ts'

/** A project whose `npm test` leaves a mark, with unsaved work in it. */
async function installed(settings = {}) {
  const s = scratch({ gafferHome: 'gaffer home' })
  s.write('package.json', { scripts: { test: 'touch tested' } })
  s.commit()
  s.write('README.md', 'unsaved\n')
  s.write(join(s.home, '.claude/settings.json'), settings)
  s.configure('[room]\nenabled = false\n')
  await s.json('install', 'claude', '--hooks')
  return s
}

const run = (s, options) => runClaude(s, { plugins: [], env: { GAFFER_HOME: undefined }, ...options })
const hasTested = (s) => existsSync(join(s.project, 'tested'))
const commandsLogged = async (s) => (await s.gaffer(['log'])).stdout.match(/npm test|git reset --hard/g)

test('an everyday command runs unprompted and a destructive one is stopped', async () => {
  const s = await installed()
  const window = await run(s, { script: [bash('npm test'), bash('git reset --hard')] })
  expect(hasTested(s)).toBe(true)
  expect(window.results[1].text).toContain('gaffer approve')
  expect(readFileSync(join(s.project, 'README.md'), 'utf8')).toBe('unsaved\n')
})

test('nothing is allowed in dontAsk mode', async () => {
  const s = await installed()
  await run(s, { mode: 'dontAsk', script: [bash('npm test')] })
  expect(hasTested(s)).toBe(false)
})

test('with the mod loaded too, each call is handled once', async () => {
  const s = await installed()
  await run(s, { plugins: [PLUGIN], env: {}, script: [bash('npm test'), bash('git reset --hard')] })
  expect(hasTested(s)).toBe(true)
  expect((await commandsLogged(s)).toSorted()).toEqual(['git reset --hard', 'npm test'])
})

test('a client started from inside one that has the mod is still guarded', async () => {
  const s = await installed()
  const outer = { GAFFER_MOD_PID: String(process.pid), CLAUDE_PID: String(process.pid) }
  const window = await run(s, { env: outer, script: [bash('git reset --hard')] })
  expect(window.results[0].text).toContain('gaffer approve')
})

test.runIf(hasTmux)('the watcher wakes an idle window, which has the tools to answer', async () => {
  const s = await installed({ permissions: { allow: ['mcp__gaffer'] } })
  const { model, shows, type } = await openTerminal(s, { plugins: [] })
  const windows = async () => (await s.gaffer(['crew', 'windows', '--json'])).stdout
  await expect.poll(windows).toContain('"hook"')
  const [, address] = /"address":"([^"]*project[^"]*)"/.exec(await windows())
  model.steps[0] = ({ messages }) => {
    const [, id] = /question (\d+) from/.exec(JSON.stringify(messages))
    return tool('mcp__gaffer__post_message', { reply_to: Number(id), body: 'On it.' })
  }
  expect((await s.gaffer(['crew', 'ask', address, 'Who has the red build?'])).stdout).toContain('On it.')
  // A hook that outlived the client would start a daemon after the test.
  await shows('Done.')
  await type('/exit')
  await expect.poll(async () => (await s.json('status')).windows).toEqual([])
})
