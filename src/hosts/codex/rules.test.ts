import { expect, test } from 'vitest'
import { parseRules } from './rules.ts'

const spelled = (source) => parseRules(source).map(({ behavior, rule }) => `${behavior} ${rule}`)

test.each([
  ['prefix_rule(pattern=["ls"], decision="allow")\nprefix_rule(pattern=["echo", ")#"])', []],
  ['# prefix_rule(pattern=["a"], decision="prompt")', []],
  ['host_executable(name = "git", paths = ["/usr/bin/git"])', []],
  ['prefix_rule(["rm"], "forbidden")', ['deny Bash(rm:*)']],
  [
    `prefix_rule(\r\n  pattern = ['git', ["push", "pull",],], # why\r\n  decision = "prompt",\r\n  match = [["git", "push"]],\r\n)`,
    ['ask Bash(git push:*)', 'ask Bash(git pull:*)'],
  ],
])('%j', (source, rules) => expect(spelled(source)).toEqual(rules))

test.each([
  'for name in ["a", "b"]:\n  prefix_rule(pattern=[name], decision="prompt")',
  'prefix_rule(pattern=["a"] + ["b"], decision="prompt")',
  'prefix_rule(pattern=[NAME], decision="prompt")',
  'prefix_rule(pattern=["a"], decision="prompt"',
])('a file that must be run to be understood may match any command: %j', (source) => {
  expect(spelled(source)).toEqual(['ask Bash'])
})
