import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { removeValue, setValue } from './json-text.ts'

const objects = fc.dictionary(fc.stringMatching(/^[a-z]{1,6}$/), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 4 })
const layouts = fc.record({ indent: fc.constantFrom(0, 2, 4, '\t'), eol: fc.constantFrom('\n', '\r\n') })
const laidOut = (object, { indent, eol }) => `${JSON.stringify(object, null, indent)}\n`.replaceAll('\n', eol)
const plain = (value) => JSON.parse(JSON.stringify(value))

test('a key that is set and removed leaves every byte as it was', () => {
  const property = fc.property(objects, layouts, fc.jsonValue({ maxDepth: 2 }), (object, layout, value) => {
    const text = laidOut(object, layout)
    const changed = setValue(text, ['NEW'], value)
    expect(JSON.parse(changed)).toEqual(plain({ ...object, NEW: value }))
    expect(removeValue(changed, ['NEW'])).toBe(text)
  })
  fc.assert(property, { seed: 7 })
})

test('any item can be removed, and the rest stays', () => {
  const property = fc.property(fc.array(objects, { minLength: 1 }), layouts, fc.nat(), (items, layout, pick) => {
    const at = pick % items.length
    const text = removeValue(laidOut({ items }, layout), ['items', at])
    expect(JSON.parse(text)).toEqual(plain({ items: items.toSpliced(at, 1) }))
  })
  fc.assert(property, { seed: 7 })
})

test('comments outlive the removal of their neighbours', () => {
  const text = '{\n  // first\n  "a": 1, // second, really\n  "b": 2 // third\n}'
  for (const key of ['a', 'b']) {
    const errors = []
    const left = removeValue(text, [key])
    expect(Object.keys(parse(left, errors))).toHaveLength(1)
    expect(errors).toEqual([])
    expect(left.match(/\/\//g)).toHaveLength(3)
  }
})
