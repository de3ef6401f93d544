import { expect, test } from 'vitest'
import { Lessons } from '../lessons.ts'
import { findFixes } from './fixes.ts'

/** A command that starts with `!` failed. */
const history = (...lines) =>
  lines.map((line, at) => ({
    at,
    conversation: 'one',
    text: line.replace('!', ''),
    outcome: line.startsWith('!') ? 'failed' : 'ran',
    parts: [{ effects: [/^!?(cat|grep)/.test(line) ? 'reads a' : 'runs a'] }],
  }))

test.each([
  [['!npm test', 'cat log', 'npm install', 'npm test'], { failed: 'npm test', first: ['npm install'] }],
  [['!make', 'touch a', '!make', './configure', 'make'], { failed: 'make', first: ['./configure'] }],
  [['!python gen.py', 'git add gen.py', 'python3 gen.py'], { failed: 'python gen.py', instead: 'python3 gen.py' }],
  [['!pytest -q', 'uv run pytest'], { failed: 'pytest -q', instead: 'uv run pytest' }],
  [['!npm test', 'cat a.ts', 'npm test'], undefined],
  [['!npm test', 'npm test | tail'], undefined],
  [['!pytest a.py', 'pytest b.py'], undefined],
  [['!grep x a', 'touch a', 'grep x a'], undefined],
])('%j', (lines, fix) => {
  expect(findFixes(history(...lines)).map(({ data }) => data)).toEqual(fix ? [fix] : [])
})

test('a note is found for a like command, and not for one that follows it', () => {
  const lessons = new Lessons(findFixes(history('!python tools/gen.py', 'python3 tools/gen.py')))
  expect(lessons.fixFor('python tools/gen.py --all')?.data.instead).toBe('python3 tools/gen.py')
  for (const command of ['python3 tools/gen.py', 'python other.py', '']) expect(lessons.fixFor(command)).toBeUndefined()
})
