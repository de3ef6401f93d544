import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { CrewWindow } from './support/crew-windows.ts'
import { CHROMIUM, launchChromium, startDashboard } from './support/dashboard.ts'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { sampleEntries, writeJournal } from './support/sample-journal.ts'
import { WireWindow } from './support/window.ts'

const isSkipped = !CHROMIUM && process.env.CI !== 'true'
if (isSkipped) console.warn("The dashboard's page is not tested: there is no `chromium` on PATH.")

const MARKUP = '<img src=x onerror=alert(1)>'
const NARROW = { viewport: { width: 360, height: 740 } }

describe.skipIf(isSkipped)('in Chromium', async () => {
  const browser = isSkipped ? undefined : await launchChromium()
  afterAll(() => browser.close())

  /** Opens the page. The test fails if it logs an error, breaks its policy or asks anybody else for anything. */
  async function open(s, hash = '', options = {}) {
    const { url, child } = await startDashboard(s)
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options })
    const faults = []
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (message) => child.exitCode === null && !child.killed && faults.push(message.text()))
    page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()))
    onTestFinished(async () => {
      await page.close()
      expect(faults).toEqual([])
    })
    await page.goto(url + hash)
    const textOf = (selector) => expect.poll(async () => (await page.locator(selector).allInnerTexts()).join('\n'))
    const overflows = () => page.evaluate(() => document.documentElement.scrollWidth > innerWidth)
    return { page, child, textOf, overflows }
  }

  test('with nothing yet and no daemon, each part says what to do, in light and in dark', async () => {
    const { page, textOf } = await open(scratch())
    await textOf('main').toContain('No decisions yet')
    await textOf('.pulse').toBe('Daemon not running')
    for (const name of ['Waiting room', 'Jev', 'Workers', 'Crew']) {
      await page.getByRole('link', { name }).click()
      await textOf('main').toMatch(new RegExp(`^${name}\\s+The daemon is not running`))
    }
    const brightness = () =>
      page.evaluate(() => Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)))
    expect(await brightness()).toBeGreaterThan(200)
    await page.emulateMedia({ colorScheme: 'dark' })
    expect(await brightness()).toBeLessThan(50)
  })

  test('the file that the browser is started on leads to the page', async () => {
    const s = scratch()
    const { url, pid } = await startDashboard(s, [], { env: { PATH: s.project } })
    const signpost = join(s.locations.state, `dashboard-${pid}.html`)
    await expect.poll(() => existsSync(signpost)).toBe(true)
    const page = await browser.newPage()
    onTestFinished(() => page.close())
    await page.goto(pathToFileURL(signpost).href, { waitUntil: 'commit' })
    await page.getByText('No decisions yet').waitFor()
    expect(page.url()).toBe(url)
  })

  test("a daemon's decision appears by itself with its explanation, and the page says when it is closed", async () => {
    const s = scratch()
    s.write('notes/draft.md')
    const { page, child, textOf } = await open(s)
    await textOf('main').toContain('No decisions yet')
    await s.startDaemon()
    const { id, line } = await new WireWindow(s).command('ls && rm -r notes')
    await textOf('.row').toMatch(/ask\s+ls && rm -r notes/)
    await textOf('.explanation .line').toBe(line.replaceAll('`', ''))
    await textOf('.explanation').toContain(`gaffer why ${id}`)
    expect(await page.locator('.finding samp').allInnerTexts()).toEqual(['ls', 'rm -r notes'])

    child.kill()
    await once(child, 'exit')
    await textOf('[role=alert]').toContain('has been closed')
    await textOf('.row').toContain('rm -r notes')
  })

  test('100,000 decisions are searched, filtered and paged from the keyboard', async () => {
    const s = scratch()
    const entries = [{ subject: 'grep needle (haystack)', at: 1 }, ...sampleEntries(99_999)]
    writeJournal(s.locations, entries)
    const { page, textOf } = await open(s)
    await textOf('.pager span').toBe('1–50 of 100,000')
    await page.getByRole('button', { name: 'Older' }).press('Enter')
    await textOf('.pager span').toBe('51–100 of 100,000')
    await page.getByRole('button', { name: 'Newer' }).press('Enter')
    await textOf('.pager span').toBe('1–50 of 100,000')

    for (const key of ['/', 'ArrowDown', 'ArrowDown', 'j', 'k']) await page.keyboard.press(key)
    await textOf('.explanation').toContain(entries.at(-2).id)

    await page.keyboard.press('/')
    await page.keyboard.type('NEEDLE (hay')
    await textOf('.row mark').toBe('needle\n(hay')
    await textOf('.explanation pre').toBe('grep needle (haystack)')
    await page.getByRole('button', { name: 'Deny' }).press('Space')
    await textOf('.journal').toContain('Nothing matches')
    await page.getByRole('searchbox').clear()
    await textOf('.pager span').toBe(`1–50 of ${entries.filter(({ verdict }) => verdict === 'deny').length}`)
  })

  test('a step of a chart is read with the arrow keys, and narrows the list', async () => {
    const s = scratch()
    writeJournal(s.locations, [
      { subject: 'long ago', at: 1 },
      { subject: 'earlier', at: Date.now() - 3_600_000 },
      { subject: 'now' },
    ])
    const { page, textOf } = await open(s)
    await textOf('.stats').toMatch(/Prompts saved\s+2/)
    const chart = page.getByRole('slider', { name: 'Prompts saved' })
    await chart.press('Home')
    while (!(await chart.getAttribute('aria-valuetext')).includes('Saved 1')) await chart.press('ArrowRight')
    await chart.press('Enter')
    await textOf('.subject').toBe('earlier')
    await page.getByTitle('Show all times').click()
    await textOf('.subject').toBe('now\nearlier\nlong ago')
  })

  test('markup, control characters and long words stay text, and fit a phone', async () => {
    const s = scratch()
    const parts = [{ text: MARKUP, verdict: 'pass', reason: `</p>${MARKUP}`, effects: [MARKUP] }]
    const subject = `echo ${MARKUP} \u202e${'w'.repeat(1500)}`
    writeJournal(s.locations, [{ subject, line: `\`${MARKUP}\``, root: `/home/dev/${MARKUP.repeat(9)}`, parts }])
    const { page, textOf, overflows } = await open(s, '', NARROW)
    await page.locator('.row').click()
    await textOf('.explanation pre').toContain(`echo ${MARKUP} \\u202ewww`)
    await textOf('.effects').toBe(MARKUP)
    expect(await page.locator('main img').count()).toBe(0)
    expect(await overflows()).toBe(false)
  })

  test('the waiting room shows what runs and what waits', async () => {
    const s = scratch()
    s.configure('[room]\njobs = 1\n')
    await s.startDaemon()
    await new WireWindow(s).command('npm test')
    const { textOf, overflows } = await open(s, '#room', NARROW)
    const waiting = new WireWindow(s)
    let isWatching = true
    const asking = (async () => {
      while (isWatching) await waiting.command('cargo build', 'second')
    })()
    await textOf('[aria-label=Running]').toContain('npm test')
    await textOf('[aria-label="In line"]').toMatch(/cargo build.*job limit/s)
    await textOf('.stats').toMatch(/of [\d.]+ GB is available/)
    expect(await overflows()).toBe(false)
    isWatching = false
    await asking
  })

  test("Jev's spend is shown by purpose, and each route with its reason", async () => {
    const s = scratch()
    const jev = await startJevServer({ answers: { tier: { haiku: 0.95, sonnet: 0.05 } } })
    s.defer(() => jev.close())
    jev.logIn(s.locations)
    s.configure('[router]\nenabled = true\n')
    await s.startDaemon()
    const window = new WireWindow(s)
    await window.command('frobnicate all')
    const turn = { kind: 'prompt', prompt: `Fix the typo in the heading of the README, next to ${MARKUP}`, typed: true }
    const cache = { isWarm: false, lastsAnHour: false }
    const { line } = await s.call('route', { ...turn, conversation: window.conversation.id, ownModel: 'opus', cache })
    const { textOf } = await open(s, '#jev')
    await textOf('.stats').toMatch(/Calls today\s+2.*of 1 turn considered/s)
    await textOf('[aria-label="Latest routes"] .wide').toContain(`${turn.prompt}\n\n${line}`)
    await textOf('[aria-label="Spend today"]').toMatch(/guard\s+1\s+\$0\.0/)
  })

  test("the crew's windows, tasks and locks are shown, and its direct messages never reach the page", async () => {
    const s = scratch()
    await s.startDaemon()
    const [first, second] = [await CrewWindow.open(s), await CrewWindow.open(s)]
    await first.tool('create_task', { key: 'tax', title: MARKUP })
    await second.tool('claim_task', { key: 'tax' })
    await first.tool('acquire_lock', { path: 'src/cart.ts', reason: 'Refactoring' })
    await first.tool('post_message', { to: second.address, body: 'between the two of us' })
    const { page, textOf, overflows } = await open(s, '#crew', NARROW)
    for (const { address } of [first, second]) await textOf('[aria-label=Windows]').toContain(address)
    await textOf('[aria-label=Tasks] td').toMatch(new RegExp(`^claimed\\s+<img.*tax\\s+${second.address}$`, 's'))
    await textOf('[aria-label=Locks]').toMatch(/src\/cart\.ts\s+Refactoring/)
    expect(await page.evaluate(async () => (await fetch('api/now')).text())).not.toContain('two of us')
    expect(await overflows()).toBe(false)
  })

  test("a worker's findings open to their files and lines", async () => {
    const s = scratch()
    s.write('src/a.ts', "import './b.ts'\n")
    s.write('src/b.ts', "import './a.ts'\n")
    await s.json('workers', 'run', 'ddd')
    await s.startDaemon()
    await new WireWindow(s).command('ls')
    const { page, textOf, overflows } = await open(s, '#workers', NARROW)
    await page.locator('summary', { hasText: 'ddd' }).press('Enter')
    await textOf('[open] .findings').toMatch(/src\/[ab]\.ts:1/)
    expect(await overflows()).toBe(false)
  })
})
