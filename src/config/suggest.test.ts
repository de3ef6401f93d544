import fc from 'fast-check'
import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { rules } from './sections/rules.ts'
import { ruleFor, ruleToml } from './suggest.ts'

test.each([
  ['acme check src/app.ts', { program: 'acme', args: ['check'] }],
  ['acme db list users', { program: 'acme', args: ['db', 'list'] }],
  ['./tools/report --all', { program: './tools/report' }],
  ['python3.12 tools/gen.py --fast', { program: 'python3.12', args: ['tools/gen.py'] }],
  ['python -m mkdocs build', { program: 'python', args: ['-m', 'mkdocs'] }],
  ['npm run docs:api', { program: 'npm', args: ['run', 'docs:api'] }],
])('%s is allowed by what it does', (command, rule) => {
  expect(ruleFor(command.split(' '))).toEqual({ verdict: 'allow', ...rule })
})

test.each([
  'python3',
  'python3 -c go()',
  'python3 -m',
  '/usr/bin/node -e 0',
  'bash -lc ls',
  'bash /tmp/once.sh',
  'node ../other/run.js',
  'deno run --allow-all x.ts',
  'npm run --silent docs',
  'npx acme',
  'env acme',
  'ssh host uptime',
  'acme db drop',
  'git -c a=b frobnicate',
  'gh pr --unheard-of',
  'aws ec2 --unheard-of',
  './deploy.sh',
  '$TOOL check',
  'bash tools/*.sh',
  '',
])('"%s" gets no rule', (command) => {
  expect(ruleFor(command.split(' '))).toBeUndefined()
})

test('every rule is read back from its TOML as it was', () => {
  const word = fc.oneof(fc.constantFrom('node', 'acme', 'check', 'é/ü.js'), fc.string())
  const roundTrip = (argv) => {
    const rule = ruleFor(argv)
    if (rule) expect(rules.parse(parse(ruleToml(rule)).rules)).toEqual([rule])
  }
  fc.assert(fc.property(fc.array(word, { maxLength: 4 }), roundTrip), { seed: 7, numRuns: 500 })
})
