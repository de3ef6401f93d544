import fc from 'fast-check'
import { expect, test } from 'vitest'
import { quoted } from './wording.ts'

test('any words stay whole, on one line, inside one quotation with no tag or control character', () => {
  const hostile = fc.constantFrom('"', '\\', '\n', '<', '\u2028', '\u001b', '\u0085', '\u202e')
  const words = fc.string({ unit: fc.oneof(hostile, fc.string({ unit: 'binary', maxLength: 1 })) })
  const property = fc.property(words, (text) => {
    expect(JSON.parse(quoted(text))).toBe(text)
    expect(quoted(text)).not.toMatch(/[\p{Cc}<\u2028\u2029\u202e]/u)
  })
  fc.assert(property, { seed: 1 })
})
