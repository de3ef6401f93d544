import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { scratch } from './support/fixtures.ts'
import { CLI } from './support/scratch.ts'

test('it explains each part, and runs nothing', async () => {
  const s = scratch()
  const file = s.write('notes.md')
  const { stdout, status } = await s.gaffer(['check', 'ls && rm notes.md'])
  expect(status).toBe(0)
  expect(stdout).toMatch(/^ask: Guard: Would delete .*notes\.md/)
  expect(stdout).toMatch(/allow +ls\n +lists .*\n +ask +rm notes\.md\n +deletes .*notes\.md/)
  expect(readFileSync(file, 'utf8')).not.toBe('')
})

test('it takes a mode, and refuses one that does not exist', async () => {
  const s = scratch()
  const verdictOf = async (...args: string[]) =>
    JSON.parse((await s.gaffer(['check', '--json', ...args])).stdout).verdict
  expect(await verdictOf('touch a')).toBe('pass')
  expect(await verdictOf('--mode', 'acceptEdits', 'touch a')).toBe('allow')
  expect(await s.json('check', 'rm -rf ~')).toMatchObject({ verdict: 'deny' })
  expect(await s.gaffer(['check', '--mode', 'fast', 'ls'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/must be one of/),
  })
})

test('each line gets its own decision, in order', async () => {
  const lines = [
    '\ufeff{"command":"ls"}',
    '{"command":',
    '{"command":7}',
    'null',
    '{"command":"ls","mode":"fast"}',
    '{"command":"rm -rf ~"}',
  ]
  const { stdout } = await scratch().gaffer(['check', '--jsonl'], { input: lines.join('\r\n') })
  const decisions = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(decisions.map(({ verdict }) => verdict)).toEqual(['allow', 'pass', 'pass', 'pass', 'pass', 'deny'])
  expect(decisions[2].line).toContain('"command" must be a string')
})

test('a misspelt mode in --jsonl is named, and loosens nothing', async () => {
  const input = ['ls', 'rm -rf ~'].map((command) => JSON.stringify({ command, mode: 'Default' })).join('\n')
  const { stdout } = await scratch().gaffer(['check', '--jsonl'], { input })
  expect(stdout).toMatch(/"pass".*mode.* must be one of default.*\n.*"deny"/)
})

test("the manual's rules work, and a mistake loosens nothing", async () => {
  const s = scratch()
  const [, rules] = /```toml\n(.*?)```/s.exec(readFileSync('docs/guard.md', 'utf8'))
  s.configure(rules)
  expect(await s.json('check', 'shopctl report --daily')).toMatchObject({ verdict: 'allow' })
  expect(await s.json('check', 'touch migrations/1.sql')).toMatchObject({
    verdict: 'deny',
    line: expect.stringMatching(/are generated/),
  })

  s.configure(`${rules}\n[[rules]]\nverdict = "maybe"\n`)
  expect(await s.json('check', 'ls')).toMatchObject({
    verdict: 'pass',
    line: expect.stringMatching(/config\.toml:\d+/),
  })
})

test('it works where V8 refuses the bytecode that the build saved', async () => {
  const s = scratch()
  const { stdout } = await s.run(process.execPath, ['--no-opt', CLI, 'check', 'rm -rf ~'])
  expect(stdout).toMatch(/^deny/)
})
