import { expect, test } from 'vitest'
import { converse } from './converse.ts'

test('a program that never answers is given up on, though it ignores SIGTERM and a child holds its output', async () => {
  const argv = ['/bin/sh', '-c', 'trap "" TERM; sleep 15; :']
  const began = Date.now()
  await expect(converse({ argv, env: {}, messages: [], withinMs: 200, use: () => {} })).rejects.toThrow('no answer')
  expect(Date.now() - began).toBeLessThan(10_000)
})
