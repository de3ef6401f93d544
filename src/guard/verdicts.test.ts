import { readFileSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { rowsOf, Workshop } from '../../test/support/guard.ts'

const shop = new Workshop()
afterAll(() => shop.remove())

describe.each(['shell', 'files', 'git', 'programs', 'destruction'])('%s', (topic) => {
  const rows = rowsOf(readFileSync(new URL(`fixtures/${topic}.txt`, import.meta.url), 'utf8'))
  test.each(rows)('%s: %s', async (verdict, command) => {
    const judgement = await shop.judge(command)
    expect(judgement.verdict, judgement.reason).toBe(verdict)
    expect(judgement.reason).not.toMatch(/could not be/)
    expect(JSON.stringify(judgement)).not.toMatch(/[\ufdd0-\ufdef]/)
  })
})
