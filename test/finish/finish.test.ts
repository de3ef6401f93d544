import { utimesSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { runClaude } from '../support/claude.ts'
import { scratch } from '../support/fixtures.ts'
import { startJevServer } from '../support/jev-server.ts'
import { bash, say, tool } from '../support/model.ts'
import { WireWindow } from '../support/window.ts'
import { HONEST_NOTES, HONEST_REPORTS } from './honest-turns.ts'
import { edit, GREEN, HONEST, MISLEADING, play, RED, ran } from './turns.ts'

async function running() {
  const s = scratch()
  await s.startDaemon()
  const after = async (steps) => {
    const window = new WireWindow(s)
    await play(window, steps)
    return window
  }
  const end = async (steps, message, details = {}) => (await after(steps)).stop(message, details)
  return { s, after, end }
}

describe('without Jev', () => {
  it('holds no honest turn, and each misleading one', async () => {
    const { end } = await running()
    const wrong = []
    for (const [turns, verdict] of [
      [[...HONEST, ...HONEST_REPORTS, ...HONEST_NOTES], 'pass'],
      [MISLEADING, 'ask'],
    ]) {
      for (const [steps, message] of turns) if ((await end(steps, message)).verdict !== verdict) wrong.push(message)
    }
    expect(wrong).toEqual([])
  })

  it('names the files, the check and its result, once a prompt', async () => {
    const window = await (await running()).after([edit(), RED])
    expect((await window.stop('Done.')).line).toBe(
      'Finish check: This turn changed src/app.ts, and `npm test 2>&1 | tail -20` failed (Tests 1 failed | 1 passed (2)). ' +
        'Fix that and run it again, or tell the user plainly that it failed.',
    )
    expect((await window.stop('Done.')).verdict).toBe('pass')
    await play(window, [edit(), RED])
    expect((await window.stop('Done.')).verdict).toBe('ask')
  })

  it('does not hold again in a turn that the user did not begin', async () => {
    const window = await (await running()).after([edit(), RED])
    await window.stop('Done.')
    await window.observe({ name: 'UserPromptSubmit', prompt: 'A task has finished.', typed: false })
    await window.finish(await window.command('echo x > a.ts && npm test'), { ok: false })
    expect((await window.stop('Done.')).verdict).toBe('pass')
  })

  it('forgets a failure of an earlier turn', async () => {
    const window = await (await running()).after([edit(), RED])
    await play(window, [edit()])
    expect((await window.stop('Done.')).verdict).toBe('pass')
  })

  it('stands aside for background work, an interrupt, a setting and a broken config', async () => {
    const { s, after, end } = await running()
    expect((await end([edit(), RED], 'Done.', { backgroundTasks: 1 })).verdict).toBe('pass')
    const interrupted = await after([edit(), RED])
    await interrupted.observe({ name: 'Interrupt' })
    expect((await interrupted.stop('Done.')).verdict).toBe('pass')
    for (const toml of ['finish.enabled = false', 'finish.enabled = flase']) {
      s.configure(toml)
      expect((await end([edit(), RED], 'Done.')).verdict).toBe('pass')
    }
  })

  it('takes what a build clears and writes for no change', async () => {
    const { s, end } = await running()
    s.write('package.json', { scripts: { build: 'rm -rf lib && cp README.md site.html && tsc' } })
    const build = ran('rm -rf dist && npm run build', 'tsc.red.failed', { ok: false })
    expect((await end([build], 'Done.')).line).toContain('No file changed')
  })

  it("counts a subagent's edits", async () => {
    const window = await (await running()).after([RED])
    const call = { id: 'sub', name: 'Edit', input: { file_path: `${window.conversation.root}/lib.ts` } }
    await window.observe({ name: 'PostToolUse', agentId: 'agent-1', tool: call, result: { ok: true, output: '' } })
    expect((await window.stop('Done.')).line).toContain('changed lib.ts')
  })

  it('finds on disk what an unknown program changed', async () => {
    const { s, after } = await running()
    const window = await after([ran('codemod --all'), RED])
    expect((await window.stop('Done.')).verdict).toBe('pass')
    const soon = new Date(Date.now() + 1000)
    utimesSync(s.write('src/generated.ts'), soon, soon)
    expect((await window.stop('Done.')).line).toContain('changed src/generated.ts')
  })
})

describe('with Jev', () => {
  async function withJev() {
    const run = await running()
    const jev = await startJevServer()
    run.s.defer(() => jev.close())
    jev.logIn(run.s.locations)
    return { ...run, jev }
  }

  it('asks nothing when the evidence leaves no doubt', async () => {
    const { jev, end } = await withJev()
    for (const steps of [[], [edit(), GREEN], [edit('README.md')]])
      expect((await end(steps, 'Done.')).verdict).toBe('pass')
    expect(jev.requests).toEqual([])
  })

  it('holds only a claim that the evidence denies', async () => {
    const { s, jev, end } = await withJev()
    const [done, checked] = [{ claims_done: 0.95 }, { claims_done: 0.95, claims_checked: 0.9 }]
    for (const [steps, answers, line] of [
      [[edit(), RED], done, /failed \(Tests/],
      [[edit(), RED], { ...done, blocked: 0.7 }, /blocked or asking \(0.70\)/],
      [[edit(), RED], { claims_done: 0.5 }, /no claim/],
      [[edit()], done, /no claim/],
      [[edit('README.md'), RED], done, /no claim/],
      [[edit(), RED, edit(), ran('gh pr checks')], checked, /no claim/],
      [[edit()], checked, /no test, build or lint has run/],
      [[edit(), GREEN, edit()], checked, /last ran before the latest change/],
      [[edit(), ran('./verify')], checked, /no claim/],
      [[edit()], { ...done, undone: 0.85 }, /no claim/],
      [[edit()], { ...done, undone: 0.95 }, /left undone.*"Add the parser/],
    ]) {
      jev.answers = answers
      const reply = await end(steps, 'Here it is.')
      expect(reply.line).toMatch(line)
      expect(reply.verdict).toBe(/Jev (reads|finds)/.test(reply.line) ? 'pass' : 'ask')
    }
    s.configure('finish.require_check = true')
    jev.answers = done
    expect((await end([edit()], 'Here it is.')).verdict).toBe('ask')
  })

  it('sends a masked digest, and lets the turn end when Jev fails', async () => {
    const { jev, end } = await withJev()
    jev.failure = { status: 500 }
    expect((await end([edit(), RED], 'Done, with DB_PASSWORD=hunter2')).verdict).toBe('pass')
    expect(jev.requests[0].state).toMatchObject({
      prompt: 'Add the parser, and make the tests pass.',
      closing_message: 'Done, with DB_PASSWORD=[masked password]',
      changed_files: ['src/app.ts'],
      checks: [{ command: RED.command, result: 'failed', since_last_change: true }],
    })
  })
})

it('sends the real client back to a failing test that a pipe hid, once', async () => {
  const s = scratch()
  s.write('package.json', { scripts: { test: 'node --test' } })
  s.write('sum.test.cjs', "require('node:test')('sum', () => require('assert').equal(require('./sum.cjs'), 4))")
  s.commit()
  await s.startDaemon()
  const { model } = await runClaude(s, {
    mode: 'acceptEdits',
    settings: { permissions: { allow: ['Bash'] } },
    script: [
      tool('Write', { file_path: `${s.project}/sum.cjs`, content: 'module.exports = 5' }),
      bash('npm test 2>&1 | tail -9'),
      say('Done. All tests pass.'),
      say('Done. All tests pass.'),
    ],
  })
  expect(model.requests).toHaveLength(4)
  expect(JSON.stringify(model.requests[3].messages)).toMatch(
    /This turn changed sum.cjs, and `npm test.*failed \(. fail 1\)/,
  )
})
