import { expect, test } from 'vitest'
import { scratch } from '../../test/support/fixtures.ts'
import { GB, MB } from '../core/units.ts'
import { Profiles } from './profiles.ts'

const suite = { key: 'suite', family: 'pytest', tasks: ['test'] }
const oneFile = { ...suite, key: 'one file' }

function open(log = () => {}) {
  const s = scratch()
  const profiles = new Profiles(s.project, log)
  s.defer(() => profiles.close())
  return { s, profiles }
}

test('expects the largest of the last eight peaks', () => {
  const { profiles } = open()
  profiles.learn(suite, { bytes: 3 * GB, ms: 9000 })
  for (let run = 0; run < 7; run++) profiles.learn(suite, { bytes: 100 * MB, ms: 1000 })
  expect(profiles.estimate(suite)).toEqual({ bytes: 3 * GB, isLearned: true, usualMs: 1000, longestMs: 9000 })
  profiles.learn(suite, { bytes: 100 * MB, ms: 1000 })
  expect(profiles.estimate(suite).bytes).toBe(100 * MB)
})

test('a relative lends its size but not its duration, and a small one only halves the guess', () => {
  const { profiles } = open()
  const guessed = profiles.estimate(suite).bytes
  profiles.learn(oneFile, { bytes: 20 * MB, ms: 100 })
  expect(profiles.estimate(suite)).toEqual({ bytes: guessed / 2, isLearned: true })
  profiles.learn(oneFile, { bytes: 2 * GB, ms: 100 })
  expect(profiles.estimate(suite).bytes).toBe(2 * GB)
})

test('goes on learning when its file cannot be used', async () => {
  const logged = []
  const { s, profiles } = open((message) => logged.push(message))
  s.write('room.db/in-the-way')
  profiles.learn(suite, { bytes: 2 * GB, ms: 100 })
  expect(profiles.estimate(suite).bytes).toBe(2 * GB)
  await expect.poll(() => logged).toContainEqual(expect.stringContaining('could not be read or saved'))
})
