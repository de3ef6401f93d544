import { expect, test } from 'vitest'
import { soak } from '../bench/soak/soak.ts'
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
