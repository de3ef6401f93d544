import { expect, test } from 'vitest'
import { nodeClient } from '../bench/soak/node-client.ts'
import { soak } from '../bench/soak/soak.ts'
import { layWorld } from '../bench/soak/world.ts'
import { forward } from '../src/hosts/claude/mod/host-events.ts'
import { Session } from '../src/hosts/claude/mod/session.ts'
import { scratch } from './support/fixtures.ts'

test.runIf(process.platform === 'linux')(
  'a short soak under every fault breaks no promise',
  async () => {
    const { tally, inflicted } = await soak(scratch(), {
      windows: 4,
      events: 4000,
      seed: 5,
      lastsMs: 300,
      freezesMs: 1000,
    })

    expect(tally.faults).toEqual({})
    expect(Object.keys(inflicted).length).toBeGreaterThanOrEqual(8)
    expect(tally.mostStopBlocks).toBe(3)
    expect(tally.messagesChecked).toBeGreaterThan(0)
    expect(tally.verdicts.allow).toBeGreaterThan(0)
  },
  400_000,
)

test('a turn is not held while reports that came before it have yet to reach the daemon', async () => {
  const home = scratch()
  layWorld(home)
  await home.startDaemon()
  const client = nodeClient(home, { onShown() {}, onHold() {} })
  const session = await Session.open(client, 'behind', true)
  home.defer(() => session.end(client).then(client.close))
  const stop = () => forward(client, session, { name: 'Stop', cwd: home.project, message: 'Done.', backgroundTasks: 0 })
  await expect.poll(stop).toMatchObject({ verdict: 'ask' })

  const prompt = { name: 'UserPromptSubmit', cwd: home.project, prompt: 'x'.repeat(30_000), typed: true }
  for (let count = 0; count < 30; count++) session.report(prompt, {})
  expect(await stop()).toBeUndefined()
  await expect.poll(stop).toMatchObject({ verdict: 'ask' })
})
