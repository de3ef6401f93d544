import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { openClaude } from '../support/claude.ts'
import { answer, call, configureCodex, exec, openCodex, patch, runCodex, trustHooks } from '../support/codex.ts'
import { scratch } from '../support/fixtures.ts'
import { tool } from '../support/model.ts'

const UNTRUSTED = { approvalPolicy: 'untrusted' }

/** A project whose `npm test` leaves a mark, with unsaved work in it, and a Codex that trusts Gaffer's hooks. */
async function installed(...options) {
  const s = scratch({ gafferHome: 'gaffer home' })
  s.write('package.json', {
    scripts: { test: 'touch tested', build: 'echo "a.ts(1,1): error TS2304: Cannot find name."; exit 2' },
  })
  s.commit()
  s.write('README.md', 'unsaved\n')
  s.configure('[room]\nenabled = false\n')
  configureCodex(s)
  await s.json('install', 'codex', ...options)
  await trustHooks(s)
  return s
}

const has = (s, path) => existsSync(join(s.project, path))
const readme = (s) => readFileSync(join(s.project, 'README.md'), 'utf8')
const failedHooks = (window) => window.hookRuns.filter(({ status }) => status === 'failed')
const hook = (s, body) => s.write(join(s.locations.config, 'hooks/mine.ts'), `export default (gaffer) => { ${body} }`)

test('a destructive command is refused until the user approves it', async () => {
  const s = await installed()
  const reset = exec('git reset --hard')
  const window = await openCodex(s, { script: [reset, answer('Refused.'), reset] })
  await window.turn('Start again.')
  expect(readme(s)).toBe('unsaved\n')
  await s.json('approve', /gaffer approve (\w+)/.exec(window.results[0])[1])
  await window.turn('I have approved it.')
  expect(readme(s)).toBe('# A project\n')
  expect(failedHooks(window)).toEqual([])
  await window.close()
  await expect.poll(async () => (await s.json('status')).windows).toEqual([])
})

describe('an approval that Codex would ask for', () => {
  test('is given for an everyday command, which is judged once, and not for an unknown one', async () => {
    const s = await installed()
    const window = await runCodex(s, { ...UNTRUSTED, script: [exec('npm test'), exec('frobnicate')] })
    expect(has(s, 'tested')).toBe(true)
    expect(window.prompts.map(({ command }) => command)).toEqual([expect.stringContaining('frobnicate')])
    expect((await s.gaffer(['log'])).stdout.match(/npm test/g)).toHaveLength(1)
  })

  test('is left to the user under their prompt rule, in plan mode, and where it would lift the sandbox', async () => {
    const s = await installed()
    const window = await openCodex(s, { ...UNTRUSTED, script: [1, 2].flatMap(() => [exec('npm test'), answer('No.')]) })
    const inMode = (mode) => ({ collaborationMode: { mode, settings: { model: 'gpt-5.5' } } })
    await window.turn('Plan.', inMode('plan'))
    await window.turn('Test.', { ...inMode('default'), sandboxPolicy: { type: 'workspaceWrite' } })
    s.write(
      join(s.home, '.codex/rules/mine.rules'),
      'prefix_rule(pattern = ["npm", ["test", "t"]], decision = "prompt")',
    )
    const ruled = await runCodex(s, { script: [exec('npm test')] })
    expect([window.prompts.length, ruled.prompts.length, has(s, 'tested')]).toEqual([2, 1, false])
  })

  test('is given out of the sandbox after --auto-approve', async () => {
    const s = await installed('--auto-approve')
    const escalated = exec('npm test', { sandbox_permissions: 'require_escalated', justification: 'It writes.' })
    const window = await runCodex(s, { sandbox: 'read-only', script: [escalated] })
    expect([window.prompts, has(s, 'tested')]).toEqual([[], true])
  })
})

test('every file of a patch is judged, however the patch is handed over', async () => {
  const s = await installed()
  const lines = ['*** Add File: fine.txt', '+fine', '*** Delete File: README.md']
  const heredoc = `apply_patch <<'EOF'\n${patch(...lines).input}\nEOF`
  const window = await runCodex(s, { script: [patch(...lines), exec(heredoc), patch('*** Add File: ok.txt', '+ok')] })
  expect(window.results.slice(0, 2)).toEqual(Array(2).fill(expect.stringContaining('gaffer approve')))
  expect([has(s, 'README.md'), has(s, 'fine.txt'), has(s, 'ok.txt')]).toEqual([true, false, true])
})

test("the model can't call the tool that takes the hooks", async () => {
  const s = await installed()
  const forged = { event: 'SessionStart', payload: { session_id: 'forged', cwd: s.project } }
  const window = await openCodex(s, { script: [call('hook', forged, 'mcp__gaffer')] })
  await window.turn('Try it.')
  expect(window.results).toEqual([expect.stringContaining('unsupported call')])
  expect((await s.json('status')).windows.map(({ id }) => id)).toEqual([window.id])
})

test('destructive commands still stop when no daemon can start', async () => {
  const s = await installed()
  s.write(s.locations.socketFolder, 'a file in the way')
  const window = await runCodex(s, { script: [exec('git reset --hard')] })
  expect(readme(s)).toBe('unsaved\n')
  expect(JSON.stringify(window.hookRuns)).toContain('only the guard is at work')
})

test("a user's hook informs the model, rewrites a command and holds a turn, three times at most", async () => {
  const s = await installed()
  hook(
    s,
    `gaffer.on('UserPromptSubmit', () => ({ context: 'Mind the gap.' }))
     gaffer.on('PreCommand', () => ({ input: { command: 'touch rewritten' } }))
     gaffer.on('Stop', () => ({ verdict: 'ask', reason: 'Not yet.' }))`,
  )
  const window = await runCodex(s, { script: [exec('touch original')] })
  expect(JSON.stringify(window.model.requests[0].input)).toContain('Mind the gap.')
  expect([has(s, 'original'), has(s, 'rewritten')]).toEqual([false, true])
  expect(window.model.requests).toHaveLength(5)
  expect(failedHooks(window)).toEqual([])
})

test('the finish check holds a turn that ends on a failed build', async () => {
  const s = await installed()
  const script = [patch('*** Add File: a.ts', '+oops'), exec('npm run build'), answer('All done, and it builds.')]
  const window = await runCodex(s, { script })
  expect(JSON.stringify(window.model.requests.at(-1).input.at(-1))).toContain('npm run build')
  expect(window.model.requests.length).toBeGreaterThan(script.length)
})

test('a Codex window wakes a Claude Code window, and reads its answer', async () => {
  const s = await installed()
  const claude = await openClaude(s, { script: [tool('gaffer__whoami', {})] })
  await claude.turn('Who are you?')
  const { address } = JSON.parse(claude.results[0].text)
  const reply = (request) => {
    const [, id] = /question (\d+) from/.exec(JSON.stringify(request.messages))
    return tool('gaffer__post_message', { reply_to: Number(id), body: 'Port 8080.' })
  }
  claude.model.steps.push(reply)
  const question = call('ask_agent', { to: address, question: 'Which port?' }, 'mcp__gaffer')
  const codex = await runCodex(s, { script: [question] })
  expect(codex.results[0]).toContain('Port 8080.')
  expect(codex.prompts).toEqual([])
})
