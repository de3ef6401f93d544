import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findCycles } from './cycles.ts'

function reachable(graph, start) {
  const seen = new Set(graph.get(start))
  for (const file of seen) for (const next of graph.get(file)) seen.add(next)
  return seen
}

test('each cycle is real, and together they cover every file that reaches itself', () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 })
  const property = fc.property(graphs, (rows) => {
    const graph = new Map(rows.map((targets, at) => [String(at), targets.map(String)]))
    const cycles = findCycles(graph)
    for (const { path } of cycles) {
      for (const [at, file] of path.entries()) expect(graph.get(file)).toContain(path[(at + 1) % path.length])
    }
    const tangled = [...graph.keys()].filter((file) => reachable(graph, file).has(file))
    expect(cycles.reduce((sum, { size }) => sum + size, 0)).toBe(tangled.length)
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('a ring of 100,000 files needs no deep stack', () => {
  const size = 100_000
  const graph = new Map(Array.from({ length: size }, (_, at) => [`f${at}`, [`f${(at + 1) % size}`]]))
  expect(findCycles(graph)).toMatchObject([{ size }])
})
