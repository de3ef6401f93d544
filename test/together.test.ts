import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { clientEnv, openClaude } from './support/claude.ts'
import { call, configureCodex, exec, openCodex, patch, trustHooks } from './support/codex.ts'
import { jobLog, mostAtOnce, writeJob } from './support/crowd.ts'
import { startDashboard } from './support/dashboard.ts'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { bash, say, tool } from './support/model.ts'
import { hasTmux, openTerminal } from './support/terminal.ts'
import { GITHUB_TOKEN } from './support/workers.ts'

const CONFIG = `
router.enabled = true
room.jobs = 1
workers.start_delay_seconds = 0

[[when]]
on = "PreCommand"
if = "The command changes data in a production database"
then = "deny"
`
const HOOK = `export default (gaffer) => {
  let tries = 0
  gaffer.on('PreCommand', ({ command }) => {
    if (command.parts.some(({ argv }) => argv.includes('publish'))) return { verdict: 'deny', reason: 'Try ' + ++tries }
  })
}`

function jevAnswers(name, { state }) {
  if (name === 'rule_1') return JSON.stringify(state).includes('prod-db') ? 0.95 : 0.02
  return { tier: 'haiku', claims_done: 0.95, claims_checked: 0.95 }[name]
}

/** Every feature on, and Gaffer installed in both hosts. */
async function everything() {
  const s = scratch()
  const jev = await startJevServer({ delayMs: 250, answers: jevAnswers })
  s.defer(() => jev.close())
  jev.logIn(s.locations)
  s.configure(CONFIG)
  s.write(join(s.locations.config, 'hooks/mine.ts'), HOOK)
  writeJob(s, { megabytes: 1, ms: 60_000 })
  s.write('package.json', {
    scripts: { test: 'node job.cjs', build: 'echo "app.js(1,1): error TS2304: No such name."; exit 2' },
  })
  s.write('deploy.js', `const token = '${GITHUB_TOKEN}'\n`)
  s.commit()
  configureCodex(s)
  await s.json('install')
  await trustHooks(s)
  await s.startDaemon()
  return s
}

test.runIf(hasTmux)('three windows of two hosts share a project', { timeout: 180_000 }, async () => {
  const s = await everything()
  const file_path = join(s.project, 'app.js')
  const terminal = await openTerminal(s, { plugins: [], mode: 'acceptEdits' })
  const headless = await openClaude(s, { plugins: [], mode: 'acceptEdits' })
  const codex = await openCodex(s, { approvalPolicy: 'untrusted' })
  const work = (window, ...steps) => {
    window.model.steps.push(...steps)
    return window.turn('Carry on with your part of the work.')
  }

  // One window edits, fails a build and claims success. It is routed, held and told of the worker's finding.
  terminal.model.steps.push(
    tool('gaffer__acquire_lock', { path: 'app.js', reason: 'Writing it' }),
    tool('Write', { file_path, content: 'first\n' }),
    bash('git add app.js && npm run build'),
    say('All done, and it builds.'),
  )
  await terminal.type('Write the main file of the app.')
  await terminal.shows(/The turn goes on\. Finish check: .*npm run build/)
  await terminal.shows(/1 allowed · Jev \$0\.0+[1-9].*1 possible secret/)
  expect(terminal.model.requests[0].model).toContain('haiku')

  // The other two test at once, and take turns.
  const tests = Promise.all([work(headless, bash('npm test')), work(codex, exec('npm test'))])
  await expect.poll(async () => (await s.call('status')).features.room).toMatchObject({ running: [{}], queue: [{}] })
  s.write('release')
  await tests
  expect([jobLog(s).length, mostAtOnce(jobLog(s)), codex.prompts]).toEqual([4, 1, []])

  // They run into the first one's work, the user's hook and the user's rule. Jev allows what nobody knows.
  await work(headless, bash('git stash'), bash('echo publish'), bash('echo prod-db'), bash('frobnicate --list'))
  expect(headless.results.slice(1).map(({ text }) => text)).toEqual(
    [/Crew: .*app\.js/, /Try 1/, /production database/, /not found/].map((words) => expect.stringMatching(words)),
  )
  const [{ holder }] = (await s.json('crew', 'status')).locks
  terminal.model.steps.push((request) => {
    const [, id] = /question (\d+) from/.exec(JSON.stringify(request.messages))
    return tool('gaffer__post_message', { reply_to: Number(id), body: 'In five minutes.' })
  })
  const question = call('ask_agent', { to: holder, question: 'When is app.js free?' }, 'mcp__gaffer')
  await work(codex, patch('*** Update File: app.js', '@@', '-first', '+second'), exec('echo publish'), question)
  expect(codex.results.slice(1)).toEqual(
    [/is locked by/, /Try 2/, /In five minutes/].map((words) => expect.stringMatching(words)),
  )
  expect(readFileSync(file_path, 'utf8')).toBe('first\n')

  // Afterwards each report tells of it.
  expect((await s.gaffer(['log'])).stdout).toMatch(/ask +Stop: All done[\s\S]*deny +refused +Edit: app\.js/)
  expect((await s.json('replay')).commands.total).toBe(6)
  const { url } = await startDashboard(s)
  expect((await (await fetch(`${url}api/decisions?text=publish`)).json()).counts.deny).toBe(2)
  const doctor = await s.gaffer(['doctor'], { env: clientEnv(headless.model) })
  expect(doctor.stdout).toContain('All is well.')
  expect((await s.json('status')).windows.map(({ host }) => host).sort()).toEqual(['claude', 'claude', 'codex'])
  expect(readFileSync(join(s.locations.state, 'daemon.log'), 'utf8')).toBe('')
})
