import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../test/support/fixtures.ts'
import { nodeFacts } from './facts.ts'

test('only regular files of a bounded size are read', () => {
  const s = scratch()
  const pipe = join(s.project, 'pipe')
  execFileSync('mkfifo', [pipe])
  expect(nodeFacts.read(s.write('small', '\ufefftext'))).toBe('text')
  for (const path of [pipe, '/dev/zero', s.project, s.write('large', 'a'.repeat(2_000_000)), 'a\0b']) {
    expect(nodeFacts.read(path), path).toBeUndefined()
  }
})

test('a link that leads nowhere has no real path', () => {
  const link = join(scratch().project, 'link')
  symlinkSync('missing', link)
  expect(nodeFacts.stat(link)).toEqual({ kind: 'other', size: 0, isLink: true })
})

test('git in a folder that does not exist gives no answer', async () => {
  expect(await nodeFacts.git(join(scratch().project, 'missing'), ['status'])).toBeUndefined()
})
