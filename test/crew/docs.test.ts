import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TOOLS } from '../../src/crew/tools/catalog.ts'
import { scratch } from '../support/fixtures.ts'
import { noPostgres, startPostgres } from '../support/postgres.ts'
import { CLI, ROOT } from '../support/scratch.ts'

const page = (name) => readFileSync(join(ROOT, 'docs', name), 'utf8')
const commandsOf = (name) =>
  page(name)
    .match(/```sh\n(.*?)```/s)[1]
    .split('\n')
    .filter((line) => line.startsWith('gaffer '))
const run = (s, commands, env = {}) =>
  s.run('sh', ['-ec', [`gaffer() { node "$CLI" "$@"; }`, ...commands].join('\n')], { env: { CLI, ...env } })

test('the crew’s page names every tool, and its example runs', async () => {
  for (const tool of Object.keys(TOOLS)) expect(page('crew.md')).toContain(`\`${tool}\``)
  const result = await run(scratch(), commandsOf('crew.md'))
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('"title": "Write the docs"') })
})

test.skipIf(noPostgres)('the example that sets up a team runs', async () => {
  const s = scratch()
  const postgres = await startPostgres()
  s.defer(() => postgres.stop())
  const commands = commandsOf('teams.md').filter((command) => !command.includes(' serve '))
  const result = await run(s, commands, { GAFFER_CREW_DATABASE: await postgres.createDatabase() })
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('ann/console') })
})
