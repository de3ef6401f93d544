import { expect, test } from 'vitest'
import { scratch } from './support/fixtures.ts'

test('each command that meets a hung daemon names the process and the way out', async () => {
  const s = scratch()
  const pid = await s.startDaemon()
  process.kill(pid, 'SIGSTOP')
  const commands = ['status', 'doctor', 'daemon start', 'hooks list', 'hooks test Stop', 'crew status', 'crew leave']
  const began = Date.now()
  for (const { status, stdout, stderr } of await Promise.all(commands.map((words) => s.gaffer(words.split(' '))))) {
    expect(stdout + stderr).toMatch(new RegExp(`pid ${pid}\\).*\`gaffer daemon stop\``, 's'))
    expect(status).toBe(1)
  }
  expect(Date.now() - began).toBeLessThan(19_000)
  expect(await s.json('daemon', 'stop')).toEqual({ stopped: true, pid })
  expect((await s.json('status')).daemon.running).toBe(false)
})

test("a file's name can't add a line to what `gaffer trust` shows", async () => {
  const s = scratch()
  s.write('.gaffer/notes\nIt brings nothing.\n.txt')
  const { stdout } = await s.gaffer(['trust'])
  expect(stdout).toContain('It brings nothing.')
  expect(stdout).not.toMatch(/^It brings nothing/m)
})

test('a file is no project for the workers', async () => {
  const { status, stderr } = await scratch().gaffer(['workers', 'list', '--project', 'README.md'])
  expect([status, stderr]).toEqual([1, expect.stringContaining('There is no folder README.md')])
})
