import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { ACTIONS } from '../actions.ts'
import { toProgram } from '../catalogue.ts'
import { CONCERNS } from '../concerns.ts'
import { wordsOf } from '../patterns.ts'
import { SPECIALS } from '../specials/registry.ts'
import type { Program, Spec } from './program.ts'
import * as table from './table.ts'

function* within(spec: Spec): Generator<Program> {
  const program = toProgram(spec)
  yield program
  const { commands = {}, flags = {}, otherwise } = program
  for (const inner of [...Object.values(commands), ...Object.values(flags), otherwise ?? []].flat()) {
    yield* within(inner)
  }
}

const families = Object.values(table.FAMILIES)
const programs = families.flatMap((family) => Object.values(family).flatMap((spec) => [...within(spec)]))
const vocabulary = [...Object.keys(ACTIONS), ...Object.keys(CONCERNS)]

test('the table is plain JSON', () => {
  expect(JSON.parse(JSON.stringify({ ...table }))).toStrictEqual({ ...table })
})

test('no program is taught twice', () => {
  const names = families.flatMap((family) => Object.keys(family).flatMap(wordsOf))
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([])
})

test('every action and special exists, and every pattern compiles', () => {
  for (const { does, operands, values, verbs, when, special } of programs) {
    const lists = [does, operands, ...[values, verbs, when].flatMap((each) => Object.values(each ?? {}))]
    expect(vocabulary).toEqual(expect.arrayContaining(lists.flatMap((list) => list?.split(' ') ?? [])))
    if (special) expect(SPECIALS).toHaveProperty([special])
    for (const source of Object.keys(when ?? {})) new RegExp(source)
  }
})

test('the manual explains every word of the vocabulary', () => {
  const manual = readFileSync('docs/programs.md', 'utf8')
  expect(vocabulary.filter((word) => !manual.includes(`\`${word}\``))).toEqual([])
})
