import { afterAll, describe, expect, test } from 'vitest'
import { Workshop } from '../../test/support/guard.ts'
import { nodeFacts } from '../system/facts.ts'
import { judgeCall } from './judge.ts'
import type { Rule } from './rule.ts'

const shop = new Workshop()
afterAll(() => shop.remove())

const ruleOf = (fields: Omit<Rule, 'origin'>): Rule[] => [{ ...fields, origin: 'config.toml:3' }]

describe("the user's rules", () => {
  const cases: [Omit<Rule, 'origin'>, Record<string, string>][] = [
    [
      { verdict: 'allow', program: 'some-tool', args: ['sync'] },
      {
        'timeout 5 some-tool sync --all | head': 'allow',
        'some-tool stage sync': 'pass',
        './some-tool sync': 'pass',
        'sudo some-tool sync': 'pass',
        'some-tool sync $MORE': 'pass',
        'some-tool sync >> ~/Letters/one.txt': 'pass',
        'some-tool sync ~/.ssh/id_ed25519': 'ask',
      },
    ],
    [
      { verdict: 'allow', program: 'git', args: ['push'] },
      { 'git push origin a': 'allow', 'git push -f': 'ask', 'git push --no-verify': 'pass' },
    ],
    [
      { verdict: 'allow', effect: 'force-push' },
      { 'git push -f': 'pass', 'git reset --hard': 'ask' },
    ],
    [
      { verdict: 'allow', effect: 'read', path: '~/Letters' },
      { 'cat post/one.txt': 'allow', 'rm post/one.txt': 'ask', 'cat ~/.zshrc': 'pass' },
    ],
    [
      { verdict: 'allow', effect: 'delete', path: 'uploads/**' },
      { 'rm uploads/*': 'allow', 'rm -r uploads notes': 'ask' },
    ],
    [
      { verdict: 'allow', path: '/**' },
      { 'rm -rf ~': 'deny', 'touch .gaffer/a': 'ask', 'touch .claude/settings.json': 'ask' },
    ],
    [
      { verdict: 'allow', program: '*' },
      { 'gaffer trust': 'ask', 'echo "': 'pass' },
    ],
    [
      { verdict: 'deny', program: 'git', args: ['commit', '-a'] },
      {
        'git -C . commit -am x': 'deny',
        'sh -c "/usr/bin/git commit -m x -a"': 'deny',
        'git commit -m x': 'allow',
        'echo git commit -a': 'allow',
      },
    ],
    [
      { verdict: 'ask', program: 'vitest' },
      { 'npm test': 'ask', 'npm run lint': 'allow' },
    ],
    [
      { verdict: 'ask', effect: 'install' },
      { 'npm ci': 'ask', 'npm test': 'allow' },
    ],
    [
      { verdict: 'deny', path: 'docs/*.md' },
      { 'cat docs/a.md': 'deny', 'cat src/../d*/*': 'deny', 'rm -r docs': 'deny', 'cat README.md': 'allow' },
    ],
  ]

  test.each(cases)('%j', async (rule, expected) => {
    for (const [command, verdict] of Object.entries(expected)) {
      expect((await shop.judge(command, { rules: ruleOf(rule) })).verdict, command).toBe(verdict)
    }
  })

  test('the strictest wins, and gives its message and place', async () => {
    const rules = [
      ...ruleOf({ verdict: 'allow', program: 'ls' }),
      ...ruleOf({ verdict: 'ask', program: 'ls', message: 'Look first.' }),
    ]
    expect(await shop.judge('ls', { rules })).toMatchObject({ verdict: 'ask', reason: 'Look first. (config.toml:3)' })
  })

  test('a path rule holds for the file tools', async () => {
    const situation = shop.situation({ rules: ruleOf({ verdict: 'deny', effect: 'write', path: '*.md' }) })
    const use = async (name: string) =>
      (await judgeCall({ name, input: { file_path: 'docs/a.md' } }, situation, nodeFacts)).verdict
    expect([await use('Edit'), await use('Read')]).toEqual(['deny', 'pass'])
  })
})

describe("the host's rules", () => {
  test.each([
    ['Bash', 'ls', undefined],
    ['Bash(*)', 'ls', undefined],
    ['Bash(git commit:*)', 'env A=1 git -C . commit -m x', 'git status'],
    ['Bash(npm run *)', 'timeout 5 npm run lint', 'npm test'],
    ['Bash(vitest run)', 'npm test', 'npm run lint'],
    ['Bash(git * main)', 'git log main', 'git log'],
    ['Bash(ls *)', '/bin/ls', 'lsof'],
    ['Read(./docs/**)', 'cd docs && cat *', 'cat README.md'],
    ['Read(./docs/**)', 'grep -r a .', 'grep -r a src'],
    ['Read(*.md)', 'cat docs/a.md', 'cat src/clean.ts'],
    ['Edit(/src/**)', 'echo a >> src/clean.ts', 'cat src/clean.ts'],
    ['Edit(//tmp/**)', 'touch /tmp/a', undefined],
    ['Read(~/shop/README.md)', 'head README.md', 'head Makefile'],
    ['Edit', 'touch a', 'ls'],
    ['WebFetch(domain:localhost)', 'curl localhost', 'ls'],
  ])('%s withholds an allow of %s', async (rule, touched, untouched) => {
    const hostRules = [{ behavior: 'ask' as const, rule }]
    expect((await shop.judge(touched)).verdict).toBe('allow')
    expect(await shop.judge(touched, { hostRules })).toMatchObject({ verdict: 'pass', allowable: false })
    if (untouched) expect((await shop.judge(untouched, { hostRules })).verdict).toBe('allow')
  })

  test("a rule for another tool doesn't matter", async () => {
    const hostRules = [{ behavior: 'deny' as const, rule: 'mcp__mail__*' }]
    expect((await shop.judge('ls', { hostRules })).verdict).toBe('allow')
  })
})
