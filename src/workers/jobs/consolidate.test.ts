import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { WireWindow } from '../../../test/support/window.ts'
import { replay, runWorker } from '../../../test/support/workers.ts'

const QUIET = '[workers]\nenabled = false\n'

test('suggests a rule for what is always approved, once, and applies nothing', async () => {
  const s = scratch()
  s.configure(QUIET)
  await s.startDaemon()
  const window = new WireWindow(s, { mode: 'default' })
  const unwatched = new WireWindow(s, { mode: 'bypassPermissions' })
  const sandboxed = new WireWindow(s, { mode: 'default', host: 'codex', canAsk: false })
  const elsewhere = new WireWindow(s, { mode: 'default', root: s.home })
  for (const round of [1, 2, 3]) {
    await replay(window, `acme report --day ${round}`, round === 2 ? 'failed' : 'ran')
    await replay(window, 'acme sync')
    await replay(window, 'acme deploy')
    await replay(window, 'ls')
    await replay(unwatched, 'acme unseen')
    await replay(sandboxed, 'acme unasked')
    await replay(elsewhere, 'acme foreign')
  }
  await replay(window, 'acme sync all', 'refused')
  await replay(window, 'acme rare; acme rare; acme rare')
  await s.call('flush')

  const first = await runWorker(s, 'consolidate')
  expect(first.patterns.map(({ data }) => [data.command, data.approvals, data.rule?.args])).toEqual([
    ['acme report', 3, ['report']],
    ['acme deploy', 3, undefined],
  ])
  expect(first.learned).toEqual(first.patterns)
  expect(await runWorker(s, 'consolidate')).toEqual({ ...first, learned: [] })
  expect((await window.command('acme report')).verdict).toBe('pass')

  s.configure(QUIET + first.details.join('\n'))
  expect((await runWorker(s, 'consolidate')).suggested).toBe(0)
  await expect.poll(async () => (await window.command('acme report --day 9')).verdict).toBe('allow')
})
