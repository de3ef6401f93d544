// Verdicts through the daemon while every worker scans a large repository, and what each scan costs.
// Usage: npm run build && npx jiti bench/workers.ts [FILES]
import { setTimeout as sleep } from 'node:timers/promises'
import { WORKER_NAMES } from '../src/workers/configs.ts'
import { readSaved } from '../src/workers/saved.ts'
import { Scratch } from '../test/support/scratch.ts'
import { WireWindow } from '../test/support/window.ts'
import { median, percentile, printTable } from './support/figures.ts'

const FILES = Number(process.argv[2] ?? 50_000)
const PER_FOLDER = 100
const IDLE_SAMPLES = 1500
const PAUSE_MS = 3
const COMMANDS = ['ls -la src', 'cat README.md | head -5', 'mkdir -p out/a', 'acme report --today']

/** About 2 KB of TypeScript that imports two other files. */
function source(at) {
  const imports = [at >> 1, at >> 2].map((other, n) => `import { f0 as g${n} } from '../../${pathOf(other)}'`)
  const body = (n) => `export function f${n}(token: string, size = ${at}): string {
  // Joins the parts that are long enough${n === 0 && at % 50 === 0 ? '. TODO: trim them' : ''}
  return token.split(',').filter((part) => part.length > size).map(g0).join(g1('-'))
}\n`
  return [...imports, ...Array.from({ length: 10 }, (_, n) => body(n))].join('\n')
}

const pathOf = (at) => `src/m${Math.floor(at / PER_FOLDER)}/f${at}.ts`

async function verdicts(window, isDone) {
  const samples = []
  while (!isDone(samples.length)) {
    const started = performance.now()
    const reply = await window.command(COMMANDS[samples.length % COMMANDS.length])
    samples.push(performance.now() - started)
    await window.finish(reply)
    await sleep(PAUSE_MS)
  }
  return samples
}

const s = new Scratch()
try {
  for (let at = 0; at < FILES; at++) s.write(pathOf(at), source(at))
  s.git('config', 'gc.auto', '0')
  s.commit()
  // Writing the repository out would otherwise slow the first idle samples, and flatter the workers.
  await s.run('sync', [])
  s.configure('[workers]\nenabled = false')
  await s.startDaemon()
  const window = new WireWindow(s)
  const idle = () => verdicts(window, (count) => count >= IDLE_SAMPLES)
  const saved = (name) => readSaved(s.locations, s.project, name)

  await idle()
  const before = await idle()
  s.configure('[workers]\nstart_delay_seconds = 0\nreflexion.enabled = true')
  const during = await verdicts(window, () => saved(WORKER_NAMES.at(-1)))
  const after = await idle()

  const usual = percentile([...before, ...after], 0.99)
  printTable(
    `Verdicts through the daemon, ${FILES} files`,
    Object.entries({ before, 'while the workers scan': during, after }).map(([when, samples]) => {
      const p99 = percentile(samples, 0.99)
      return { when, verdicts: samples.length, 'median ms': median(samples), 'p99 ms': p99, '× usual p99': p99 / usual }
    }),
  )

  const rows = []
  for (const worker of WORKER_NAMES) {
    const { lastRun, output } = saved(worker)
    const again = await s.json('workers', 'run', worker)
    rows.push({
      worker,
      'first s': lastRun.ms / 1000,
      'unchanged s': again.ms / 1000,
      summary: lastRun.error ?? output.data.summary,
    })
  }
  printTable('Each worker, from the start of its process', rows)
} finally {
  await s.remove()
}
