import { expect, test } from 'vitest'
import { parseArguments } from './operations.ts'

test('a guessed argument is answered with those that there are', () => {
  expect(() => parseArguments('set_note', { key: 'k', text: 'v' })).toThrow('It takes: key, value, expected_version.')
  expect(() => parseArguments('whoami', { agent: 'ann' })).toThrow('It takes: nothing.')
})
