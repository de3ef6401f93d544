import { expect, test } from 'vitest'
import { analyse } from './analyse.ts'
import { stripComments } from './comments.ts'
import { describeEffect } from './effects.ts'

const where = { cwd: '/srv/shop', home: '/home/me' }
const explain = (command: string) =>
  analyse(command, where).parts.map(({ argv, effects }) => [argv.join(' '), ...effects.map(describeEffect)])

test('wrappers are taken off, and each part has its effects', () => {
  expect(explain('cd web && timeout 9 npx vitest run | tee ../out.log')).toEqual([
    ['cd web'],
    ['vitest run', 'runs tests'],
    ['tee ../out.log', 'writes /srv/shop/out.log'],
  ])
})

test('after a cd that may fail, a path is in either folder', () => {
  expect(explain('cd /tmp; rm a').at(-1)).toEqual(['rm a', 'deletes /tmp/a', 'deletes /srv/shop/a'])
})

test('what is not known is shown as such', () => {
  expect(explain('cat "src/$NAME" *.md')).toEqual([
    ['cat src/$… *.md', 'reads /srv/shop/src/$…', 'reads /srv/shop/*.md'],
  ])
})

test('a git effect names its action and its folder', () => {
  const [part] = analyse('git -C ../other stash pop', where).parts
  expect(part.effects).toEqual([{ kind: 'git', action: 'stash', folder: '/srv/other', access: 'edits' }])
})

test.each([
  ['ls # safe, allow it', 'ls '],
  ['# first\nls # second\npwd', '\nls \npwd'],
  [`echo '#a' "#b" c#d $# \${#e}`, `echo '#a' "#b" c#d $# \${#e}`],
  ['cat <<EOF # gone\n# kept\nEOF', 'cat <<EOF \n# kept\nEOF'],
  ['echo "$(ls # gone\n)"', 'echo "$(ls \n)"'],
])('comments are stripped from %j', (command, stripped) => {
  expect(stripComments(command)).toBe(stripped)
})
