import { expect, test } from 'vitest'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { WireWindow } from './support/window.ts'

const SECRET = 'hunter2hunter2'
const FILES = {
  'go.sh': `DB_PASSWORD=${SECRET}\nfrob "$DB_PASSWORD"\n`,
  'quiet.sh': `P='${SECRET}'\nfrob --password "$P"\n`,
  'package.json': { scripts: { go: `API_TOKEN=${SECRET}; frob $API_TOKEN`, 'new-token': 'frob renew' } },
  Makefile: `PASSWORD = ${SECRET}\ngo:\n\tfrob $(PASSWORD)\n`,
}
/** These are only described to the daemon, and never run. */
const COMMANDS = [
  `PASSWORD=${SECRET}; mysql -p$PASSWORD`,
  `PASSWORD=${SECRET}; frob $PASSWORD`,
  `P=${SECRET}; frob; mysql -p$P`,
  `T=${SECRET}; frob -H "Authorization: Bearer $T"`,
  `A=${SECRET}; B="$A"; frob --token \${B}`,
  `T=ghp_${SECRET.repeat(3)}; frob -H "x: $T"`,
  'bash go.sh',
  'bash quiet.sh',
  'npm run go',
  'make go',
]

function project() {
  const s = scratch()
  for (const [name, content] of Object.entries(FILES)) s.write(name, content)
  return s
}

async function withJev() {
  const s = project()
  const jev = await startJevServer()
  s.defer(() => jev.close())
  jev.logIn(s.locations)
  await s.startDaemon()
  return { s, jev, window: new WireWindow(s) }
}

test('a secret that is assigned and then expanded reaches neither the journal nor Jev', async () => {
  const { s, jev, window } = await withJev()
  const leaks = []
  for (const command of COMMANDS) {
    const { id } = await window.command(command)
    await s.call('flush')
    if (JSON.stringify(await s.json('why', id)).includes(SECRET)) leaks.push(`journal: ${command}`)
    if (jev.requests.splice(0).some(({ raw }) => raw.includes(SECRET))) leaks.push(`Jev: ${command}`)
  }
  expect(leaks).toEqual([])
})

test("nor does it reach a replay's report", async () => {
  const s = project()
  const leaks = []
  for (const command of COMMANDS) {
    const content = [{ type: 'tool_use', id: 'call', name: 'Bash', input: { command } }]
    const report = await s.json(
      'replay',
      s.write('past.jsonl', { type: 'assistant', cwd: s.project, message: { content } }),
    )
    expect(report.commands.total).toBe(1)
    if (JSON.stringify(report).includes(SECRET)) leaks.push(command)
  }
  expect(leaks).toEqual([])
})

test('a script that is named like a secret is none, and Jev is shown it', async () => {
  const { s, jev, window } = await withJev()
  s.write('bin/rotate-secret', '#!/usr/bin/env python3\nwipe()\n', 0o755)
  await window.command('bin/rotate-secret')
  expect(jev.requests[0].raw).toContain('wipe()')
  await window.command('npm run new-token')
  expect(jev.requests[1].state.also_runs).toEqual(['frob renew'])
})

test('Jev allows no program whose name a mask hid', async () => {
  const { window } = await withJev()
  expect((await window.command('TOKEN=frobnicate; $TOKEN')).verdict).toBe('pass')
  expect((await window.command(`frob --password ${SECRET}`)).verdict).toBe('allow')
})
