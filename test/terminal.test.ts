import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from './support/fixtures.ts'
import { bash } from './support/model.ts'
import { hasTmux, openTerminal } from './support/terminal.ts'

test.runIf(hasTmux)(
  'a person sees the reason in the prompt, the counts in the status line, and `/gaffer`',
  async () => {
    const home = scratch()
    home.write('draft.md')
    await home.startDaemon()
    const terminal = await openTerminal(home, {
      script: [bash('git commit --allow-empty -m Second'), bash('git clean -fd')],
    })

    await terminal.type('Commit, then clean up.')
    await terminal.shows(/Guard: .*draft\.md[\s\S]*Do you want to proceed/)
    terminal.press('Escape')
    await terminal.shows('1 allowed · 1 asked')
    await terminal.type('/gaffer')
    await terminal.shows(/allow +\w{8} +git commit[\s\S]*ask +\w{8} +git clean -fd/)

    expect(existsSync(join(home.project, 'draft.md'))).toBe(true)
    await expect.poll(async () => (await home.json('log')).map(({ outcome }) => outcome)).toEqual(['ran', 'refused'])
  },
)
