import { readdirSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { checkOf } from './checks.ts'
import { readOutput } from './output.ts'

const folder = new URL('./fixtures/', import.meta.url)
const fixtures = readdirSync(folder).filter((name) => name.endsWith('.txt'))
const outputOf = (name) => readFileSync(new URL(name, folder), 'utf8').replace(/^.*\n/, '')
const resultOf = (name) => name.split('.').at(-2)

describe('captured output', () => {
  // gcc and make print nothing when all is well.
  it.each(fixtures.filter((name) => name !== 'make.warning.passed.txt'))('%s', (name) => {
    expect(readOutput(outputOf(name))?.outcome).toBe(resultOf(name))
    expect(readOutput(outputOf(name).replaceAll('\n', '\r\n'))?.outcome).toBe(resultOf(name))
  })

  it('never reads the tail of a good run as a failure, nor five lines of a failure as a pass', () => {
    const misread = fixtures.flatMap((name) => {
      const lines = outputOf(name).trimEnd().split('\n')
      const wrong = resultOf(name) === 'failed' ? 'passed' : 'failed'
      const starts = wrong === 'passed' ? lines.slice(0, -4) : lines
      return starts.flatMap((_, at) =>
        readOutput(lines.slice(at).join('\n'))?.outcome === wrong ? `${name}:${at}` : [],
      )
    })
    expect(misread).toEqual([])
  })

  it('finds a failure beside any other output', () => {
    const failed = fixtures.filter((name) => /\.(red|import|syntax)\./.test(name))
    const any = fc.constantFrom(...fixtures)
    fc.assert(
      fc.property(any, fc.constantFrom(...failed), any, (...names) => {
        expect(readOutput(names.map(outputOf).join('\n'))?.outcome).toBe('failed')
      }),
      { seed: 4 },
    )
  })
})

describe('the exit status', () => {
  const test = { argv: [], effects: [{ kind: 'task', task: 'test' }] }
  const other = { argv: [], effects: [] }
  const green = outputOf('vitest.green.passed.txt')

  it.each([
    ['npm test', [test], false, '', 'failed'],
    ['cd app && npm test 2>&1', [other, test], false, '', 'failed'],
    ['npm test -- --coverage', [test], false, green, 'failed'],
    ['npm test', [test], true, '', 'passed'],
    ['npm test | tail -1', [test, other], true, '', 'unclear'],
    ['npm test | grep FAIL', [test, other], false, '', 'unclear'],
    ['npm test && git commit', [test, other], false, green, 'passed'],
    ['npm test || true', [test, other], true, outputOf('jest.red.failed.txt'), 'failed'],
  ])('of `%s` (%#) counts only where it belongs to the check', (command, parts, ok, output, outcome) => {
    expect(checkOf(command, parts, { ok, output })?.outcome).toBe(outcome)
  })
})

it('cuts no secret in half', () => {
  const line = `FAILED a.py::test ${'x'.repeat(255)} ghp_${'Ab1'.repeat(12)}`
  expect(readOutput(line)?.line).not.toContain('ghp_')
})
