import { join } from 'node:path'
import { listProcesses } from '../src/system/process-table.ts'
import { launchChromium, startDashboard } from '../test/support/dashboard.ts'
import { SAMPLES, sampleEntries, writeJournal } from '../test/support/sample-journal.ts'
import { ROOT, Scratch } from '../test/support/scratch.ts'
import { WireWindow } from '../test/support/window.ts'
import { median, printTable, time } from './support/figures.ts'

const RUNS = 15
const REQUESTS = {
  'Newest page': 'decisions',
  'Search, many matches': 'decisions?text=git+origin',
  'Search, no match': 'decisions?text=nowhere',
  'Charts, 24 hours': 'activity?range=24h',
  'Charts, all 30 days': 'activity?range=30d',
}

async function measure(scratch, browser) {
  writeJournal(scratch.locations, sampleEntries(100_000))
  const { url, pid } = await startDashboard(scratch)
  const page = await browser.newPage()
  const load = () => time(() => page.goto(url).then(() => page.waitForSelector('.row')))
  const rows = [
    { what: 'First load in Chromium', ms: await load() },
    { what: 'Reload', ms: await load() },
  ]
  await page.close()
  for (const [what, path] of Object.entries(REQUESTS)) {
    const samples = []
    for (let run = 0; run < RUNS; run++) samples.push(await time(async () => (await fetch(`${url}api/${path}`)).json()))
    rows.push({ what, ms: median(samples) })
  }
  printTable('gaffer dashboard, with 100,000 decisions', rows)
  const { rssBytes } = (await listProcesses()).find((listed) => listed.pid === pid)
  console.log(`\nThe server holds ${Math.round(rssBytes / 2 ** 20)} MB.`)
}

/** The picture in the docs, from made-up decisions. The newest are one of each kind. */
async function takePicture(scratch, browser) {
  const now = Date.now()
  const entries = sampleEntries(40_000, 30, now)
  const kinds = [1, 0, 11, 2, 8, 9, 6, 12, 7, 4, 10, 3].map((index) => SAMPLES[index][1].subject)
  const newest = kinds.map((subject, age) => {
    return {
      ...entries.findLast((entry) => entry.subject === subject),
      id: `k7q${age.toString(36)}m2xd`,
      at: now - age * 7300,
    }
  })
  writeJournal(scratch.locations, [...entries.filter(({ at }) => at < newest.at(-1).at), ...newest.reverse()])
  await scratch.startDaemon()
  for (const host of ['claude', 'claude', 'codex']) await new WireWindow(scratch, { host }).prompt('Carry on.')

  const page = await browser.newPage({ viewport: { width: 1280, height: 996 } })
  await page.goto((await startDashboard(scratch)).url)
  await page.locator('.row', { hasText: 'reset --hard' }).first().click()
  await page.waitForSelector('.pulse.good')
  await page.screenshot({ path: join(ROOT, 'docs/images/dashboard.png') })
}

const browser = await launchChromium()
const scratch = new Scratch()
try {
  await (process.argv.includes('--picture') ? takePicture : measure)(scratch, browser)
} finally {
  await browser.close()
  await scratch.remove()
}
