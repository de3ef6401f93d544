import { existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { WireWindow } from '../../../test/support/window.ts'
import { places, replay, runWorker } from '../../../test/support/workers.ts'

test('counts commits, the diff, checklists and TODOs, and their change', async () => {
  const s = scratch()
  s.write('PLAN.md', '- [ ] one\r\n- [ ] two\r\n  * [x] three\r\n')
  s.write('a.py', 'todo_list = "TODO"\nx = 1  # TODO: speed up\n')
  s.commit()
  const first = await runWorker(s, 'progress')
  expect(first.figures).toMatchObject({ commits: 2, changed_files: 0, items_done: 1, items_open: 2, todos: 1 })
  expect(first.change).toBeUndefined()
  expect(places(first)).toEqual(['todo a.py:2'])

  s.commit()
  s.write('PLAN.md', '- [x] one\r\n- [ ] two\r\n  * [x] three\r\n')
  s.write('b.ts', '// FIXME\n')
  utimesSync(join(s.project, 'a.py'), 1, 1)
  expect((await runWorker(s, 'progress')).change).toEqual({
    commits: 1,
    changed_files: 1,
    added_lines: 1,
    removed_lines: 1,
    untracked_files: 1,
    items_done: 1,
    items_open: -1,
    todos: 1,
  })
})

test('gives the latest result of each check, and does not trust a piped one', async () => {
  const s = scratch()
  s.configure('[workers]\nenabled = false\n[room]\nenabled = false')
  await s.startDaemon()
  const window = new WireWindow(s)
  const checksAfter = async (command, outcome) => {
    await replay(window, command, outcome)
    await s.call('flush')
    return (await runWorker(s, 'progress')).checks
  }
  expect(await checksAfter('cargo test', 'failed')).toMatchObject([{ kind: 'test', result: 'failed' }])
  expect(await checksAfter('cargo test', 'ran')).toMatchObject([{ result: 'passed', was: 'failed' }])
  expect(await checksAfter('cargo test | tail', 'ran')).toMatchObject([{ result: 'unclear' }])
})

test('no worker runs what the repository configures', async () => {
  const s = scratch()
  s.write('.gitattributes', '* filter=my.own diff=own\n')
  s.write('a.ts')
  s.commit()
  const marker = join(s.home, 'ran')
  const script = s.write(join(s.home, 'mark.sh'), `#!/bin/sh\ntouch '${marker}'\n`, 0o755)
  const keys = ['core.fsmonitor', 'core.pager', 'diff.external', 'diff.own.textconv', 'filter.my.own.clean']
  for (const key of keys) s.git('config', key, script)
  s.git('config', 'filter.my.own.required', 'true')
  s.write('a.ts', 'changed\n')

  const results = await s.json('workers', 'run')
  expect(results.find(({ worker }) => worker === 'progress').data.figures.added_lines).toBe(1)
  expect(existsSync(marker)).toBe(false)
  await s.run('git', ['status'])
  expect(existsSync(marker)).toBe(true)
})
