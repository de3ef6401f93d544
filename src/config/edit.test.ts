import { lstatSync, readFileSync, symlinkSync } from 'node:fs'
import { expect, it } from 'vitest'
import { scratch } from '../../test/support/fixtures.ts'
import { switchOn } from './edit.ts'

it.each([
  ['', '[router]\nenabled = true\n'],
  ['# Mine\n[daemon]\nx = 1', '# Mine\n[daemon]\nx = 1\n\n[router]\nenabled = true\n'],
  ['\ufeff[router] # é\r\nx = 1\r\n', '\ufeff[router] # é\r\nenabled = true\r\nx = 1\r\n'],
  [
    '[finish]\nenabled = false\n[router]\nenabled  = false # later\n',
    '[finish]\nenabled = false\n[router]\nenabled  = true # later\n',
  ],
  ['router.x = 1\n', 'router.x = 1\nrouter.enabled = true\n'],
  ['router = { x = 1 }\n', 'router = { enabled = true, x = 1 }\n'],
])('switches a setting on through a link, and changes nothing else (%#)', (before, after) => {
  const s = scratch()
  const link = `${s.project}/link.toml`
  symlinkSync(s.write('config.toml', before), link)
  switchOn(link, 'router', 'enabled')
  expect(readFileSync(link, 'utf8')).toBe(after)
  expect(lstatSync(link).isSymbolicLink()).toBe(true)
})
