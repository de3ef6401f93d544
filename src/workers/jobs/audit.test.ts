import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { GITHUB_TOKEN, PRIVATE_KEY, places, runWorker } from '../../../test/support/workers.ts'

const pretty = (value) => JSON.stringify(value, null, 1)

test('finds tracked and unignored key files, and no harmless ones', async () => {
  const s = scratch()
  s.write('deploy/server.pem', PRIVATE_KEY)
  s.commit()
  s.write('.gitignore', '*.pem\n.env.local\n')
  for (const name of ['.env', '.env.local', '.env.example']) s.write(name, 'API_KEY=abc\n')
  s.write('.npmrc', 'save-exact=true\n')
  s.write('sub/.npmrc', `//registry.example.com/:_authToken=${GITHUB_TOKEN}\n`)
  s.write('id_ed25519.pub')
  const { findings } = await runWorker(s, 'audit')
  expect(findings).toMatchObject([
    { file: '.env', message: expect.stringContaining('not ignored') },
    { file: 'deploy/server.pem', message: expect.stringContaining('tracked') },
    { file: 'sub/.npmrc' },
  ])
})

test("finds broad permissions in the project's settings and the user's", async () => {
  const s = scratch()
  const allow = ['Bash(npm test:*)', 'Bash(*)', 'Bash(python3:*)', 'Read(src/**)', 'Edit(~/**)']
  s.write('.claude/settings.json', `\uFEFF${pretty({ permissions: { allow } })}`)
  const own = s.write(join(s.home, '.codex/config.toml'), '\nsandbox_mode = "danger-full-access"')
  expect(places(await runWorker(s, 'audit'))).toEqual([
    ...[5, 6, 8].map((line) => `permission .claude/settings.json:${line}`),
    `permission ${own}:2`,
  ])
})

test('finds MCP commands with no fixed version', async () => {
  const s = scratch()
  const loose = ['npx -y @a/b', 'npx c@latest', 'npx d@^1.2.0', 'uvx --python 3.12 e', 'docker run -i -e KEY org/f']
  const fixed = ['npx -y @a/b@1.2.3', 'uvx --from e==1.0 e', 'docker run --rm org/f:1.4', 'node s.js', 'npx ./local']
  const servers = [...loose, ...fixed].map((line) => line.split(' ')).map(([command, ...args]) => ({ command, args }))
  s.write('.mcp.json', pretty({ mcpServers: { ...servers, remote: { url: 'https://example.com' }, odd: null } }))
  const { findings } = await runWorker(s, 'audit')
  expect(findings.map(({ message }) => message.split(' ')[5])).toEqual(['@a/b', 'c@latest', 'd@^1.2.0', 'e', 'org/f'])
})

test('finds hooks that point at nothing', async () => {
  const s = scratch()
  s.write('my hooks/here.sh')
  const dangling = ['"$CLAUDE_PROJECT_DIR"/gone.sh', 'python3 ~/gone.py --flag', 'no-such-program x']
  const sound = ['sh "${CLAUDE_PROJECT_DIR}/my hooks/here.sh"', '[ -f x.sh ] && ./x.sh', '$TOOL/run', 'echo a.sh']
  const hooks = [...dangling, ...sound].map((command) => ({ type: 'command', command }))
  s.write('.claude/settings.local.json', pretty({ hooks: { Stop: [{ hooks }], Odd: 3 } }))
  const lines = [8, 12, 16].map((line) => `dangling-hook .claude/settings.local.json:${line}`)
  expect(places(await runWorker(s, 'audit'))).toEqual(lines)
})

test('settings that do not parse are named', async () => {
  const s = scratch()
  s.write('.mcp.json', '{ "mcpServers": ')
  expect(await runWorker(s, 'audit')).toMatchObject({ state: 'partial', summary: expect.stringContaining('.mcp.json') })
})
