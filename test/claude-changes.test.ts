import { appendFileSync, cpSync, existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openClaude, PLUGIN, runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { bash, say, tool } from './support/model.ts'
import { ROOT } from './support/scratch.ts'

const COMMIT = 'git commit --allow-empty -m Second'
const commits = (home) => Number(home.git('rev-list', '--count', 'HEAD'))

async function control(window, request) {
  const answers = () => window.records.filter(({ type }) => type === 'control_response').length
  const before = answers()
  window.control(request)
  await expect.poll(answers).toBeGreaterThan(before)
}

test("a custom subagent's edits are not allowed once the user has left acceptEdits mode", async () => {
  const home = scratch()
  home.write(join(home.home, '.claude/agents/writer.md'), '---\nname: writer\ndescription: Writes\n---\nWork.\n')
  const script = [
    tool('Agent', { description: 'Write', prompt: 'Write.', subagent_type: 'writer', run_in_background: false }),
    bash('ls'),
    bash('echo one > first.md'),
    async () => {
      await control(window, { subtype: 'set_permission_mode', mode: 'default' })
      return bash('echo two > second.md')
    },
    say('Over.'),
  ]
  const window = await openClaude(home, { mode: 'acceptEdits', script })
  await window.turn('Delegate.')
  expect(['first.md', 'second.md'].map((name) => existsSync(join(home.project, name)))).toEqual([true, false])
})

test('a rule that is added in mid-conversation withholds the next allow', async () => {
  const home = scratch()
  const wrapped = bash(`sh -c '${COMMIT}'`)
  const window = await openClaude(home, { script: [wrapped, say('One.'), wrapped] })
  await window.turn('Commit.')
  await control(window, { subtype: 'apply_flag_settings', settings: { permissions: { deny: ['Bash(git commit:*)'] } } })
  await window.turn('Commit again.')
  expect(commits(home)).toBe(2)
})

test('in auto mode work is still kept from being lost', async () => {
  const home = scratch()
  home.write('draft.md')
  const settings = { permissions: { allow: ['Bash(git clean:*)'] } }
  await runClaude(home, { mode: 'auto', settings, script: [bash(COMMIT), bash('git clean -fd')] })
  expect(await home.json('log')).toMatchObject([
    { mode: 'auto', verdict: 'allow', outcome: 'ran' },
    { mode: 'auto', verdict: 'deny', outcome: 'refused' },
  ])
})

test('a mod that is reloaded in mid-conversation goes on judging and recording', async () => {
  const home = scratch()
  const plugin = join(home.home, 'package/plugin')
  cpSync(PLUGIN, plugin, { recursive: true })
  symlinkSync(join(ROOT, 'dist'), join(plugin, '../dist'))
  home.write('draft.md')
  const script = [bash(COMMIT), say('One.'), bash(COMMIT), bash('git clean -fd')]
  const window = await openClaude(home, { plugins: [plugin], script })
  await window.turn('Commit.')
  appendFileSync(join(plugin, 'hooks/register.js'), '\n// Changed.\n')
  await control(window, { subtype: 'reload_plugins' })
  await window.turn('Again.')
  // The new copy has counted only what came after it.
  expect((await window.turn('/gaffer')).result).toContain('1 allowed · 1 stopped')
  await window.close()
  expect((await home.json('log')).map(({ verdict, outcome }) => [verdict, outcome])).toEqual([
    ['allow', 'ran'],
    ['allow', 'ran'],
    ['deny', 'refused'],
  ])
})

test('when the mod fails, the user is told once, and it judges again as soon as it can', async () => {
  const home = scratch()
  const other = join(home.home, 'other')
  home.write(join(other, '.claude-plugin/plugin.json'), { name: 'other' })
  home.write(join(other, 'hooks/hooks.json'), { modules: ['./register.js'] })
  home.write(
    join(other, 'hooks/register.js'),
    `export function register(on) {
       let turns = 0
       on('turn.complete', ($, e, next) => (turns++, next(e)))
       on('session.root', ($, e, next) => (turns === 0 ? { deny: 'Not now' } : next(e)))
     }`,
  )
  const script = [bash('ls'), bash('ls'), say('Listed.'), bash(COMMIT)]
  const window = await openClaude(home, { plugins: [other, PLUGIN], script })
  await window.turn('List.')
  expect(window.results).toMatchObject([{ isError: false }, { isError: false }])
  await window.turn('Commit.')
  expect(commits(home)).toBe(2)
  expect(window.logs.filter((line) => line.includes('unjudged'))).toEqual([expect.stringContaining('Not now')])
})

test("a conversation's spend outlives the daemon", async () => {
  const home = scratch()
  const jev = await startJevServer()
  home.defer(() => jev.close())
  jev.logIn(home.locations)
  const window = await openClaude(home, { script: [bash('frobnicate'), say('One.'), bash('frobnicate')] })
  const spend = async () => (await home.json('status')).windows[0].session_usd
  await window.turn('Once.')
  const first = await spend()
  await home.json('daemon', 'stop')
  await window.turn('Again.')
  expect(await spend()).toBeGreaterThan(first)
})

test('what became of a command is recorded, though the daemon was replaced while it ran', async () => {
  const home = scratch()
  const script = [bash('until test -e over; do sleep 0.05; done')]
  const window = await openClaude(home, { settings: { permissions: { allow: ['Bash'] } }, script })
  const turn = window.turn('Wait.')
  await expect.poll(() => home.json('log')).toHaveLength(1)
  await home.json('daemon', 'stop')
  home.write('over')
  await turn
  await expect.poll(() => home.json('log')).toMatchObject([{ outcome: 'ran' }])
})
