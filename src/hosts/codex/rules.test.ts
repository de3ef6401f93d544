import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { parseRules, readRules } from './rules.ts'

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

test("an administrator's required rules may match any command", () => {
  const s = scratch()
  const rules = () => readRules(s.home, {}, s.project, `${s.home}/etc`)
  s.write(`${s.home}/etc/requirements.toml`, 'allowed_approval_policies = ["on-request"]\n')
  expect(rules()).toEqual([])
  const required = '[rules]\nprefix_rules = [{ pattern = [{ token = "npm" }], decision = "prompt" }]\n'
  s.write(`${s.home}/etc/requirements.toml`, required)
  expect(rules()).toEqual([{ behavior: 'ask', rule: 'Bash' }])
})
