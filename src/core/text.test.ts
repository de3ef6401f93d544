import { expect, test } from 'vitest'
import { dollars } from './text.ts'

test.each([
  [0, '$0.00'],
  [12.345_6, '$12.35'],
  [0.011_1, '$0.011'],
  [0.000_034_2, '$0.000034'],
  [-0.000_02, '-$0.000020'],
])('%d dollars reads as %s', (usd, text) => {
  expect(dollars(usd)).toBe(text)
})
