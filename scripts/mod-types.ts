import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'

// The client writes the mod API's declarations beside any mod that it loads, so it is given an empty one.
const home = mkdtempSync(join(tmpdir(), 'gaffer-types-'))
try {
  const plugin = join(home, 'plugin')
  mkdirSync(join(plugin, '.claude-plugin'), { recursive: true })
  mkdirSync(join(plugin, 'hooks'))
  writeFileSync(join(plugin, '.claude-plugin/plugin.json'), '{"name": "empty"}')
  writeFileSync(join(plugin, 'hooks/hooks.json'), '{"modules": ["./register.js"]}')
  writeFileSync(join(plugin, 'hooks/register.js'), 'export function register() {}')

  const env = {
    PATH: process.env.PATH,
    HOME: home,
    ANTHROPIC_API_KEY: 'unused',
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_PLUGIN_DIR_WATCH: '1',
    DISABLE_AUTOUPDATER: '1',
  }
  const args = [
    '-p',
    '--input-format',
    'stream-json',
    '--output-format',
    'stream-json',
    '--verbose',
    '--plugin-dir',
    plugin,
  ]
  execFileSync(resolve('node_modules/.bin/claude'), args, { cwd: home, env, stdio: 'ignore' })
  cpSync(join(plugin, '.claude-plugin/types'), '.cache/mod-types', { recursive: true })
} finally {
  rmSync(home, { recursive: true, force: true })
}
