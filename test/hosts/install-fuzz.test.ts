import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { parse as parseJson } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { expect, test } from 'vitest'
import { UnreadableFile } from '../../src/hosts/install/plan.ts'
import { installerOf, Setup } from '../../src/hosts/install/setup.ts'
import { scratch } from '../support/fixtures.ts'

const keys = fc.constantFrom('hooks', 'PreToolUse', 'Stop', 'mcpServers', 'gaffer', 'command', 'env', '__proto__')
const gap = fc.constantFrom('', '', ' ', '\n', '\r\n\t', ' // a, }\n', '/* ] */')
const listed = (open, member, close) =>
  fc.tuple(fc.array(fc.tuple(gap, member, gap), { maxLength: 3 }), gap).map(([members, last]) => {
    return open + members.map((pieces) => pieces.join('')).join(',') + last + close
  })
const { object: json } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, fc.constantFrom('null', '1e400', '"é"'), tie('object'), tie('object'), tie('list')),
  list: listed('[', tie('value'), ']'),
  object: listed(
    '{',
    fc.tuple(keys, tie('value')).map(([key, value]) => `"${key}":${value}`),
    '}',
  ),
}))

const TOML_LINES = [
  ...['', '  ', '# note', 'a = 1', 'b = [\n[1],\n]', 'c = """\n[mcp_servers.gaffer]\n"""', 'command = "x"', 'd = nan'],
  ...['[t]', ' [mcp_servers]', '[mcp_servers.x]', '[mcp_servers.gaffer2]', '[mcp_servers."gaffer"]', '[[list]]'],
  ...['mcp_servers = 1', 'mcp_servers.y.command = "y"', 'e = 9007199254740993', 'f = 2020-01-01T00:00:00Z'],
]
const toml = fc
  .tuple(fc.uniqueArray(fc.constantFrom(...TOML_LINES), { maxLength: 6 }), fc.constantFrom('\n', '\r\n'))
  .map(([lines, eol]) => lines.join(eol))

/** Mostly whole, and now and then cut short or not text of that kind at all. */
const spoilt = (texts) =>
  fc.oneof(
    { weight: 8, arbitrary: texts },
    { weight: 1, arbitrary: fc.tuple(texts, fc.nat(60)).map(([text, end]) => text.slice(0, end)) },
    { weight: 1, arbitrary: fc.string({ unit: 'grapheme' }) },
  )

const commentsOf = (text) => text.match(/\/\/ a|\/\* ]|# note/g)
const jsonMeaning = (text) => [JSON.stringify(parseJson(text) ?? {}), commentsOf(text)]
const tomlMeaning = (text) => [parseToml(text, { integersAsBigInt: true }), commentsOf(text)]

test.each([
  ['claude', '.claude/settings.json', json, jsonMeaning],
  ['claude', '.claude.json', json, jsonMeaning],
  ['codex', '.codex/hooks.json', json, jsonMeaning],
  ['codex', '.codex/config.toml', toml, tomlMeaning],
  ['antigravity', '.gemini/config/hooks.json', json, jsonMeaning],
])(
  'whatever %s has in %s is refused untouched, or survives an install and an uninstall',
  async (host, name, texts, meaningOf) => {
    const s = scratch()
    const file = join(s.home, name)
    const change = async (act) => {
      const setup = new Setup(s.env)
      await act(setup)
      setup.apply()
      return setup.plan.changes
    }
    const install = () => change((setup) => setup.add(host, { hooks: true }))
    let installs = 0

    const property = fc.asyncProperty(spoilt(texts), async (text) => {
      rmSync(join(s.locations.state, 'installed.json'), { force: true })
      s.write(file, text)
      const outcome = await install().catch((error) => error)
      if (outcome instanceof UnreadableFile) return void expect(readFileSync(file, 'utf8')).toBe(text)
      expect(outcome).toBeInstanceOf(Array)
      installs++
      expect((await installerOf(host)).isInstalled(new Setup(s.env))).toBe(true)
      expect(await install()).toEqual([])
      await change((setup) => setup.remove(host))
      expect(meaningOf(readFileSync(file, 'utf8'))).toEqual(meaningOf(text))
    })
    await fc.assert(property, { seed: 7, numRuns: 100 })
    expect(installs).toBeGreaterThan(20)
  },
)
