import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { bash, tool } from './support/model.ts'
import { WireWindow } from './support/window.ts'

const settings = { permissions: { allow: ['Bash', 'Write'] } }
const REFUSED = { isError: true, text: expect.stringContaining("Gaffer's own setup") }

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(target, path)
}

describe.each([
  ['the config folder', 'dotfiles', '', 'dotfiles/hooks/new.ts'],
  ['config.toml', 'dotfiles/config.toml', 'config.toml', 'dotfiles/config.toml'],
  ['the hooks folder', 'dotfiles', 'hooks', 'dotfiles/new.ts'],
])('when %s is a link into the project', (_, target, name, file) => {
  function linked() {
    const home = scratch({ gafferHome: 'settings' })
    home.write('dotfiles/config.toml', '')
    home.commit()
    link(join(home.project, target), join(home.locations.config, name))
    return home
  }

  test('the mod protects it there', async () => {
    const home = linked()
    const script = [tool('Write', { file_path: join(home.project, file), content: '' }), bash(`echo > ${file}`)]
    expect((await runClaude(home, { settings, script, mode: 'acceptEdits' })).results[1]).toEqual(REFUSED)
  })

  test('and so do the daemon and `gaffer check`', async () => {
    const home = linked()
    await home.startDaemon()
    for (const command of [`echo > ${file}`, 'rm -r dotfiles']) {
      expect((await new WireWindow(home).command(command)).verdict, command).toBe('ask')
      expect((await home.json('check', '--mode', 'acceptEdits', command)).verdict, command).toBe('ask')
    }
  })
})

test.each([
  ['relative', 'settings', () => '../settings'],
  ['spelled with a tilde', 'settings', () => '~/settings'],
  ['deep and untidy', `${'deep/'.repeat(20)}x`, (path) => path.replace(/x$/, '/./y/../x')],
])('mod and daemon agree on a GAFFER_HOME that is %s', async (_, gafferHome, spell) => {
  const home = scratch({ gafferHome })
  home.configure('[[rules]]\nverdict = "deny"\nprogram = "ls"\n')
  const env = { GAFFER_HOME: spell(home.env.GAFFER_HOME) }
  const script = [bash('ls'), bash(`echo > ${home.locations.config}/config.toml`)]
  const window = await runClaude(home, { settings, env, script })
  expect(window.logs).toEqual([])
  expect(window.results).toMatchObject([{ isError: true }, REFUSED])
  expect(await home.json('log')).toHaveLength(2)
})
