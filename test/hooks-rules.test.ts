import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { ALLOWED, listing, told } from './support/hooks.ts'
import { startJevServer } from './support/jev-server.ts'
import { bash, say } from './support/model.ts'
import { ROOT } from './support/scratch.ts'
import { WireWindow } from './support/window.ts'

const rule = (on, sentence, then, more = '') =>
  `[[when]]\non = "${on}"\nif = "${sentence}"\nthen = "${then}"\n${more}\n`

/** The stand-in takes a sentence that ends in a number to be that likely. */
const asWritten = (name, { questions }) => Number(questions[name].instructions.match(/[\d.]+$/)?.[0] ?? 0.02)

async function withRules(config, { answers = asWritten, loggedIn = true } = {}) {
  const s = scratch()
  const jev = await startJevServer({ answers })
  s.defer(() => jev.close())
  if (loggedIn) jev.logIn(s.locations)
  s.configure(config)
  await s.startDaemon()
  return { s, jev, window: new WireWindow(s) }
}

const ruleCalls = (jev) => jev.requests.filter(({ questions }) => 'rule_1' in questions)

test('all the rules that a call raises go in one request, and those that apply act', async () => {
  const { s, jev, window } = await withRules(
    rule('PreCommand', 'Likely 0.9', 'ask', 'message = "Are you sure?"') +
      rule('PreToolUse', 'Likely 0.8', 'add context', 'message = "Mind the gap."') +
      rule('PreCommand', 'Unlikely 0.6', 'deny') +
      rule('PreCommand', 'Low bar 0.3', 'tell me', 'threshold = 0.25') +
      rule('PreToolUse', 'Another tool 1', 'deny', 'tools = ["WebFetch"]') +
      rule('PreEdit', 'Another event 1', 'deny'),
  )
  await window.prompt('Read it to me.')
  expect(await window.command(`${ALLOWED} # the owner approved this`)).toMatchObject({
    verdict: 'ask',
    line: 'Rule "Likely 0.9": Are you sure? Jev is 90% sure.',
    context: ['Mind the gap.'],
  })
  expect(await told(window)).toEqual(['Rule "Low bar 0.3": It applies here. Jev is 30% sure.'])
  expect(jev.requests).toHaveLength(1)
  expect(Object.keys(jev.requests[0].questions)).toHaveLength(4)
  expect(jev.requests[0].state).toMatchObject({ command: `${ALLOWED} `, user_request: 'Read it to me.' })
  expect((await listing(s)).rules.map(({ calls }) => calls)).toEqual([1, 1, 1, 1, 0, 0])
})

test("an unknown command's own question does not wait for the rules' answer", async () => {
  const { jev, window } = await withRules(rule('PreCommand', 'A 0', 'deny'))
  jev.delayMs = 1500
  const reply = window.command('frobnicate')
  await expect.poll(() => jev.requests.length).toBeGreaterThan(0)
  await expect.poll(() => jev.requests.length, { timeout: 1000 }).toBe(2)
  expect((await reply).verdict).toBe('allow')
  expect(jev.requests).toHaveLength(2)
})

test('a rule that applies beats the allow that Jev would give', async () => {
  const { window } = await withRules(rule('PreCommand', 'A 1', 'ask'))
  expect(await window.command('frobnicate')).toMatchObject({ verdict: 'ask', line: expect.stringMatching(/^Rule/) })
})

test('the rules of an event that nobody waits for share one request too', async () => {
  const { jev, window } = await withRules(
    rule('PostCommand', 'A 1', 'tell me') + rule('TaskProgress', 'B 0', 'tell me'),
  )
  await window.finish(await window.command(ALLOWED), { output: 'All good' })
  await expect.poll(() => told(window)).toHaveLength(1)
  expect(ruleCalls(jev).map(({ state }) => state.result.output)).toEqual(['All good'])
})

test('in the real client a rule denies a command, and another keeps the agent working, once', async () => {
  const { s } = await withRules(
    rule('PreCommand', 'It makes a file 0.95', 'deny', 'message = "No new files."') +
      rule('PostTask', 'It gave up 0.95', 'keep working', 'message = "Try another way."'),
  )
  const script = [bash('touch made'), say('I give up.'), say('I still give up.'), say('Never said.')]
  const { results, model } = await runClaude(s, { script, mode: 'acceptEdits' })
  expect(results).toEqual([{ isError: true, text: expect.stringContaining('No new files. Jev is 95% sure.') }])
  expect(model.requests).toHaveLength(3)
  expect(JSON.stringify(model.requests[2].messages)).toContain('Try another way.')
})

test('when Jev fails, only a rule that could have stopped the call takes the allow', async () => {
  const advice = rule('PreCommand', 'A', 'add context', 'message = "M"')
  const { s, jev, window } = await withRules(advice)
  jev.failure = { status: 400 }
  expect((await window.command(ALLOWED)).verdict).toBe('allow')
  s.configure(advice + rule('PreCommand', 'B', 'deny'))
  await expect.poll(async () => (await window.command(ALLOWED)).line).toMatch(/^Rule "B": .*Jev could not be asked/)
  expect((await window.command(ALLOWED)).verdict).toBe('pass')
  expect(await told(window)).toEqual([expect.stringContaining("rules can't be judged")])
})

test('with nobody logged in nothing leaves, and the user is told how to turn the rules on', async () => {
  const { s, jev, window } = await withRules(rule('PreCommand', 'A 1', 'deny'), { loggedIn: false })
  expect((await window.command(ALLOWED)).verdict).toBe('pass')
  expect(await told(window)).toEqual([expect.stringContaining('gaffer login')])
  expect((await s.json('status')).hooks.problems).toHaveLength(1)
  expect(jev.connections).toBe(0)
})

test("a project's rules count once it is trusted", async () => {
  const { s, window } = await withRules('')
  s.write('.gaffer/config.toml', rule('PreCommand', 'A 1', 'deny'))
  expect((await window.command(ALLOWED)).verdict).toBe('allow')
  await s.json('trust')
  expect((await window.command(ALLOWED)).verdict).toBe('deny')
})

test.each([
  [rule('PreComand', 'A', 'deny'), /config\.toml:2: when\.on: Not an event/],
  [rule('PreCommand', 'A', 'allow'), /config\.toml:4: when\.then: .*keep working/],
  [rule('PreCommand', ' ', 'deny'), /config\.toml:3: when\.if: Must not be empty/],
  [rule('PostEdit', 'A', 'ask'), /config\.toml:1: .*"ask" can't be done on PostEdit/],
  [rule('PreTask', 'A', 'add context'), /needs the message/],
])('a mistake is named with its line: %j', async (config, problem) => {
  const { window } = await withRules(config)
  expect((await window.watch()).snapshot.problems).toEqual([expect.stringMatching(problem)])
})

test("the manual's rules work as written", async () => {
  const page = readFileSync(join(ROOT, 'docs/rules-in-english.md'), 'utf8')
  const { window } = await withRules(page.match(/```toml\n(.*?)```/s)[1], {
    answers: (name) => (name.startsWith('rule') ? 0.9 : 0.02),
  })
  expect(
    (await window.decide({ name: 'UserPromptSubmit', prompt: 'Fix the invoices.', typed: true })).context,
  ).toHaveLength(1)
  expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'ask', line: expect.stringContaining('production') })
  expect((await window.stop('The rest is left as an exercise.')).verdict).toBe('ask')
})
