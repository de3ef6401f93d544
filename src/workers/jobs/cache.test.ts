import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { places, runWorker } from '../../../test/support/workers.ts'
import { snapshotPath } from '../../core/locations.ts'
import { outputFolder } from '../saved.ts'

function aged(s, path, days) {
  const file = s.write(path.startsWith('/') ? path : join(s.locations.state, path))
  const then = new Date(Date.now() - days * 86_400_000)
  utimesSync(file, then, then)
  return file
}

test('removes only what Gaffer can make again, and nothing in a dry run', async () => {
  const s = scratch()
  const other = join(s.home, 'other')
  s.write(join(other, 'a.txt'))
  await runWorker(s, 'security', '--baseline', '--project', other)
  rmSync(other, { recursive: true })
  const doomed = [
    outputFolder(s.locations, other),
    ...['snapshots/old.json', 'old.log'].map((path) => aged(s, path, 31)),
    aged(s, 'snapshots/a.json.12-x1.tmp', 1),
  ]
  const kept = [
    ...['journal.db.corrupt-17', 'jev.db', 'daemon.log', 'unknown.txt'].map((path) => aged(s, path, 400)),
    aged(s, snapshotPath(s.locations, s.project), 400),
    aged(s, 'snapshots/recent.json', 29),
    aged(s, 'snapshots/b.json.12-x1.tmp', 0),
    s.write('web/node_modules/big/index.js', 'x'.repeat(2 ** 20)),
  ]

  const dry = await runWorker(s, 'cache', '--dry-run')
  expect(dry.removed.map(({ path }) => path).sort()).toEqual(doomed.toSorted())
  expect(doomed.filter(existsSync)).toEqual(doomed)

  const report = await runWorker(s, 'cache')
  expect([...doomed, ...kept].filter(existsSync)).toEqual(kept)
  expect(readdirSync(join(s.locations.state, 'workers/baselines'))).toHaveLength(1)
  expect(places(report)).toEqual([`corrupt-database ${kept[0]}`])
  expect(report.project_caches).toEqual([{ path: 'web/node_modules', size_mb: 1 }])
})

test('over its cap it drops scan caches, and says when that is not enough', async () => {
  const s = scratch()
  s.configure('[workers.cache]\nmax_mb = 0.5')
  await runWorker(s, 'security')
  const database = s.write(join(s.locations.state, 'jev.db'), 'x'.repeat(2 ** 20))
  const report = await runWorker(s, 'cache')
  expect(report.removed).toMatchObject([{ path: expect.stringMatching(/security\.scan$/) }])
  expect(report.summary).toContain('over the cap')
  expect(existsSync(database)).toBe(true)
})
