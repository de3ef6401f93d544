import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CHARS_PER_TOKEN, fitToBudget } from './budget.ts'

test('the text never passes its budget', () => {
  const items = fc.array(fc.string({ maxLength: 80 }), { maxLength: 60, size: 'max' })
  const property = fc.property(fc.record({ One: items, 'A second': items }), fc.nat(400), (sections, tokens) => {
    expect(fitToBudget(sections, tokens).lines.join('\n').length).toBeLessThanOrEqual(tokens * CHARS_PER_TOKEN)
  })
  fc.assert(property, { seed: 1 })
})

test('a long section leaves room for the rest, and says what is left out', () => {
  const { lines } = fitToBudget({ Many: Array(1000).fill('item'), Few: ['a', 'b'] }, 30)
  expect(lines).toEqual([expect.stringMatching(/^Many: item, .* and 99\d more$/), 'Few: a, b'])
})
