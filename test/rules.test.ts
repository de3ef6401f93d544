import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { scratch } from './support/fixtures.ts'
import { WireWindow } from './support/window.ts'

it("applies the rules in the docs, and a project's allow rule only while it is trusted", async () => {
  const s = scratch()
  const window = new WireWindow(s)
  const commands = ['env X=1 terraform -chdir=a apply', 'echo x > migrations/1.sql', 'our-linter']
  const verdicts = async () =>
    (await Promise.all(commands.map((text) => window.command(text)))).map(({ verdict }) => verdict)
  const [, example] = /```toml\n(.*?)```/s.exec(readFileSync('docs/config.md', 'utf8'))
  await s.startDaemon()

  s.write('.gaffer/config.toml', example)
  expect(await verdicts()).toEqual(['deny', 'ask', 'pass'])
  await s.json('trust')
  expect(await verdicts()).toEqual(['deny', 'ask', 'allow'])
  s.write('.gaffer/config.toml', `${example}[oops`)
  await expect.poll(verdicts).toEqual(['deny', 'ask', 'pass'])
  expect(await window.command('git status')).toMatchObject({
    verdict: 'pass',
    line: expect.stringMatching(/config.toml:\d+/),
  })
})
