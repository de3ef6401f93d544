import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { PLUGIN, runClaude } from '../support/claude.ts'
import { scratch } from '../support/fixtures.ts'
import { bash } from '../support/model.ts'

const THEIR_HOOKS = {
  hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'true' }] }], Stop: [] },
}
const THEIR_FILES = {
  '.claude/settings.json': `\uFEFF${JSON.stringify({ model: 'opus', ...THEIR_HOOKS }, null, '\t').replaceAll('\n', '\r\n')}`,
  '.claude.json': '{"numStartups":3,"mcpServers":{"theirs":{"command":"x"}}}',
  '.codex/hooks.json': `${JSON.stringify(THEIR_HOOKS, null, 4)}\n`,
  '.codex/config.toml': '# mine\nmodel   = "x"\n\n[mcp_servers.theirs]\ncommand = "x" # café\n',
  '.gemini/config/hooks.json': '{\n  // mine\n  "lint": { "Stop": [{ "command": "true" }] }\n}\n',
  '.gemini/config/mcp_config.json': '{}\n',
}

const read = (s, path) => readFileSync(join(s.home, path), 'utf8')
const readJson = (s, path) => JSON.parse(read(s, path).replace('\uFEFF', ''))

function furnished(files = THEIR_FILES) {
  const s = scratch({ gafferHome: "my gaffer's home" })
  for (const [path, text] of Object.entries(files)) s.write(join(s.home, path), text, 0o640)
  return s
}

/** Every file, link and folder of the hosts', with what it holds. */
function picture(s) {
  const paths = ['.claude', '.claude.json', '.codex', '.gemini'].map((name) => join(s.home, name)).filter(existsSync)
  const describePath = (path) => {
    const stats = lstatSync(path)
    if (stats.isDirectory()) return [path, readdirSync(path).map((name) => describePath(join(path, name)))]
    return [path, stats.mode, stats.isSymbolicLink() ? readlinkSync(path) : readFileSync(path, 'utf8')]
  }
  return paths.map(describePath)
}

describe.each([[['--no-hooks']], [['--hooks']]])('install %s', (options) => {
  test('is idempotent, and uninstall puts back every byte', async () => {
    const s = furnished()
    const before = picture(s)
    const { hosts, changes } = await s.json('install', ...options)
    expect(hosts).toEqual(['claude', 'codex', 'antigravity'])
    expect(changes.map(({ path }) => path)).toContain(join(s.home, '.codex/hooks.json'))
    expect(readJson(s, '.codex/hooks.json').hooks.PreToolUse[0]).toEqual(THEIR_HOOKS.hooks.PreToolUse[0])
    expect(read(s, '.claude/settings.json')).not.toMatch(/[^\r]\n|^ /m)
    const installed = picture(s)

    expect((await s.json('install')).changes).toEqual([])
    expect(picture(s)).toEqual(installed)
    await s.json('uninstall')
    expect(picture(s)).toEqual(before)
    expect(existsSync(join(s.locations.state, 'bin'))).toBe(false)
  })

  test('leaves nothing behind in a home that had no settings', async () => {
    const s = furnished({})
    for (const host of ['claude', 'codex', 'antigravity']) await s.json('install', host, ...options)
    await s.json('uninstall')
    expect(picture(s)).toEqual([])
  })
})

test.each(['', 'a = 1', 'a = 1\r\n\r\n# mine\r\n', '\uFEFF[t]\nb = 2 # mine', '[t]\nsince = 2020-01-01\n'])(
  "Codex's config.toml comes back as it was: %j",
  async (toml) => {
    const s = furnished({ '.codex/config.toml': toml })
    await s.json('install', 'codex')
    expect(read(s, '.codex/config.toml')).toContain('[mcp_servers.gaffer]')
    await s.json('uninstall')
    expect(read(s, '.codex/config.toml')).toBe(toml)
  },
)

test('a dry run shows the changes and makes none', async () => {
  const s = furnished()
  const before = picture(s)
  const { stdout } = await s.gaffer(['install', '--dry-run', '--no-hooks'])
  expect(stdout).toContain(`Would change ${s.home}/.codex/hooks.json\n    hooks for SessionStart`)
  expect(picture(s)).toEqual(before)
  expect(existsSync(s.locations.state)).toBe(false)
})

test.each([
  ['.claude/settings.json', '{\n"model": "opus",\n}', 'line 3 is not valid JSON'],
  ['.codex/hooks.json', '[]', 'holds no JSON object'],
  ['.codex/hooks.json', '{"hooks": {"Stop": "x"}}', '"hooks.Stop" is not a list'],
  ['.codex/config.toml', 'a = 1\nb = \n', 'line 2 is not valid TOML'],
  ['.codex/config.toml', 'mcp_servers = { a = { command = "x" } }\n', '[mcp_servers.NAME]'],
  ['.codex/config.toml', '[mcp_servers.gaffer]\ncommand = "x"\n', 'Gaffer did not put there'],
  ['.claude/skills/gaffer/SKILL.md', 'mine', 'Gaffer did not put it there'],
])('refuses %s holding %j, and changes no file', async (path, text, why) => {
  const s = furnished({ ...THEIR_FILES, [path]: text })
  const before = picture(s)
  const { status, stderr } = await s.gaffer(['install', '--no-hooks'])
  expect([status, stderr]).toEqual([1, expect.stringContaining(why)])
  expect(picture(s)).toEqual(before)
})

test('what the user and the host add after an install outlives the uninstall', async () => {
  const s = furnished({})
  await s.json('install', 'codex')
  const theirs = { type: 'command', command: 'true' }
  const { hooks } = readJson(s, '.codex/hooks.json')
  hooks.Stop[0].hooks.push(theirs)
  s.write(join(s.home, '.codex/hooks.json'), { hooks })
  const added = '\n# trust\n[hooks.state.x]\ntrusted_hash = "h"\n'
  s.write(join(s.home, '.codex/config.toml'), read(s, '.codex/config.toml') + added)

  const { next } = await s.json('uninstall', 'codex')
  expect(readJson(s, '.codex/hooks.json')).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } })
  expect(read(s, '.codex/config.toml')).toBe(added)
  expect(next.join()).toContain('/hooks')
})

test("it tells the user to trust Codex's hooks, and grants no trust itself", async () => {
  const s = furnished()
  expect((await s.json('install', 'codex')).next.join()).toContain('/hooks')
  expect(parse(read(s, '.codex/config.toml')).hooks).toBeUndefined()
})

test('settings that are a link into dotfiles stay a link', async () => {
  const s = furnished({ 'dotfiles/claude.json': '{}\n' })
  mkdirSync(join(s.home, '.claude'))
  symlinkSync('../dotfiles/claude.json', join(s.home, '.claude/settings.json'))
  await s.json('install', 'claude', '--hooks')
  expect(lstatSync(join(s.home, '.claude/settings.json')).isSymbolicLink()).toBe(true)
  expect(readJson(s, 'dotfiles/claude.json').hooks.PreToolUse).toHaveLength(1)
  expect(statSync(join(s.home, 'dotfiles/claude.json')).mode & 0o777).toBe(0o640)
})

test('so do settings that an install made, and that were moved into dotfiles afterwards', async () => {
  const s = furnished({ 'dotfiles/README': '' })
  await s.json('install', 'codex')
  const names = ['hooks.json', 'config.toml']
  for (const name of names) {
    renameSync(join(s.home, '.codex', name), join(s.home, 'dotfiles', name))
    symlinkSync(`../dotfiles/${name}`, join(s.home, '.codex', name))
  }
  await s.json('uninstall')
  expect(names.map((name) => read(s, `dotfiles/${name}`))).toEqual(['{}\n', ''])
  for (const name of names) expect(lstatSync(join(s.home, '.codex', name)).isSymbolicLink()).toBe(true)
})

test('a file keeps the permissions that the umask would take from a new one', async () => {
  const s = furnished()
  const path = join(s.home, '.codex/hooks.json')
  chmodSync(path, 0o666)
  await s.json('install', 'codex')
  expect(statSync(path).mode & 0o777).toBe(0o666)
})

test('a hook that the user has added for another event outlives an install, and goes with the uninstall', async () => {
  const s = furnished({})
  await s.json('install', 'claude', '--hooks')
  const settings = readJson(s, '.claude/settings.json')
  const command = settings.hooks.SessionEnd[0].hooks[0].command.replace('SessionEnd', 'PreCompact')
  settings.hooks.PreCompact = [{ hooks: [{ type: 'command', command }] }]
  s.write(join(s.home, '.claude/settings.json'), settings)
  expect((await s.json('install', 'claude')).changes).toEqual([])
  await s.json('uninstall')
  expect(read(s, '.claude/settings.json')).not.toContain('gaffer-launcher')
})

test('of a key that is written twice, the one that the host reads gets the hooks', async () => {
  const text = '{"hooks": {"Stop": []}, "hooks": {}}'
  const s = furnished({ '.claude/settings.json': text })
  await s.json('install', 'claude', '--hooks')
  expect(readJson(s, '.claude/settings.json').hooks.PreToolUse).toHaveLength(1)
  await s.json('uninstall')
  expect(read(s, '.claude/settings.json')).toBe(text)
})

test("a link of the user's where the mod would go is not replaced", async () => {
  const s = furnished({ 'dotfiles/skill/SKILL.md': 'mine', '.claude/skills/other/SKILL.md': 'mine' })
  symlinkSync('../../dotfiles/skill', join(s.home, '.claude/skills/gaffer'))
  const before = picture(s)
  expect((await s.gaffer(['install', 'claude', '--no-hooks'])).stderr).toContain('Gaffer did not put it there')
  expect(picture(s)).toEqual(before)
})

// Root may write anywhere.
test.skipIf(process.getuid() === 0)('settings in a read-only store stop the whole install', async () => {
  const s = furnished({ 'store/hooks.json': '{}\n', '.codex/config.toml': '' })
  symlinkSync('../store/hooks.json', join(s.home, '.codex/hooks.json'))
  chmodSync(join(s.home, 'store'), 0o555)
  s.defer(() => chmodSync(join(s.home, 'store'), 0o755))
  const before = picture(s)
  expect((await s.gaffer(['install', '--no-hooks'])).stderr).toContain("store can't be written to")
  expect(picture(s)).toEqual(before)
})

test('a client with no mods gets settings hooks, and the launcher stays while any host needs it', async () => {
  const s = furnished({})
  s.write(join(s.home, 'bin/claude'), '#!/bin/sh\necho "Manage Claude Code plugins"\n', 0o755)
  await s.gaffer(['install'], { env: { PATH: `${s.home}/bin:${s.env.PATH}` } })
  const [{ hooks }] = readJson(s, '.claude/settings.json').hooks.PreToolUse
  await s.json('uninstall', 'codex')
  const input = JSON.stringify({ cwd: s.project, tool_name: 'Bash', tool_input: { command: 'rm -rf ~' } })
  expect((await s.run('sh', ['-c', hooks[0].command], { input })).stdout).toContain('"deny"')
})

test('the installed mod guards the real client, which is told nothing of GAFFER_HOME', async () => {
  const s = furnished({})
  await s.json('install', 'claude')
  expect(readlinkSync(join(s.home, '.claude/skills/gaffer'))).toBe(PLUGIN)
  s.write('README.md', 'unsaved\n')
  const script = [bash('git reset --hard')]
  const window = await runClaude(s, { plugins: [], env: { GAFFER_HOME: undefined }, script })
  expect(window.results[0].text).toContain('gaffer approve')
  expect(window.logs).toEqual([])
  expect(read(s, 'project/README.md')).toBe('unsaved\n')
  expect((await s.gaffer(['log'])).stdout).toContain('git reset --hard')
})
