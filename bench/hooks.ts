import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { Scratch } from '../test/support/scratch.ts'
import { WireWindow } from '../test/support/window.ts'
import { median, percentile, printTable, time } from './support/figures.ts'

const TRIPS = 800
const WARM_UP = 300
const RELOADS = 7

const handler = (prefix, n) => `let seen: number = 0
export default (gaffer) => gaffer.on('PreToolUse', ${prefix} ({ tool }) => {
  seen++
  if (String(tool.input.command).includes('forbidden-${n}')) return { verdict: 'deny', reason: String(seen) }
})`

const s = new Scratch()
try {
  // One daemon serves a project of each kind, and trips go to each in turn, so that all share the machine's noise.
  const kinds = [
    ['no hook', 0, ''],
    ['1 hook', 1, ''],
    ['10 hooks', 10, ''],
    ['10 async hooks', 10, 'async'],
    ['50 hooks', 50, ''],
  ]
  await s.startDaemon()
  const projects = []
  for (const [name, count, prefix] of kinds) {
    const root = join(s.home, name)
    s.write(join(root, '.gaffer/config.toml'), '')
    for (let n = 0; n < count; n++) s.write(join(root, `.gaffer/hooks/h${n}.ts`), handler(prefix, n))
    await s.json('trust', root)
    await s.call('hooks.list', { root })
    projects.push({ name, count, root, window: new WireWindow(s, { root }) })
  }

  const calls = {
    'A short command': ({ window }) => window.command('cat README.md'),
    'A write of 100 KB': ({ window, root }) =>
      window.before('Write', { file_path: join(root, 'a.txt'), content: LARGE }),
  }
  const LARGE = 'Some text on a line.\n'.repeat(5000)
  for (const [title, call] of Object.entries(calls)) {
    const samples = projects.map(() => [])
    for (let trip = -WARM_UP; trip < TRIPS; trip++) {
      for (const [at, project] of projects.entries()) {
        const ms = await time(() => call(project))
        if (trip >= 0) samples[at].push(ms)
      }
    }
    const rows = projects.map(({ name }, at) => ({
      project: name,
      'median ms': median(samples[at]),
      'p99 ms': percentile(samples[at], 0.99),
      'added ms': median(samples[at]) - median(samples[0]),
    }))
    printTable(`${title}: one trip to the daemon`, rows)
  }

  for (const { name, count, root } of projects) {
    const handlers = (await s.call('hooks.list', { root })).files.flatMap(({ handlers }) => handlers)
    const ran = handlers.filter(({ calls, errors }) => calls === 2 * (WARM_UP + TRIPS) && errors === 0)
    if (ran.length !== count) throw new Error(`Only ${ran.length} of ${name} answered every call.`)
  }

  const { pid } = await s.call('hooks.list', { root: projects[2].root })
  const rssMb = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024
  for (const { root } of projects) await s.json('trust', '--revoke', root)
  const window = new WireWindow(s)
  const reloads = []
  for (let n = 0; n < RELOADS; n++) {
    s.write(join(s.locations.config, 'hooks/saved.ts'), handler('', n))
    reloads.push(
      await time(async () => {
        while ((await window.command(`echo forbidden-${n}`)).verdict !== 'deny');
      }),
    )
  }
  const perProcess = []
  for (let n = 0; n < RELOADS; n++)
    perProcess.push(await time(() => execFileSync(process.execPath, ['-e', ''], { env: s.env })))
  printTable('Costs', [
    { what: 'From a save to the first verdict of the new code, ms', value: median(reloads) },
    { what: 'Resident memory of the process with 10 hooks, MB', value: rssMb },
    { what: 'For comparison, starting one Node process that does nothing, ms', value: median(perProcess) },
  ])
} finally {
  await s.remove()
}
