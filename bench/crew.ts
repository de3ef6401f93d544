// The crew's speed, through the built daemon and server. Run `npm run build`, then `npx jiti bench/crew.ts`.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import { Bus } from '../src/crew/bus/bus.ts'
import { openPostgres } from '../src/crew/bus/postgres.ts'
import { openSqlite } from '../src/crew/bus/sqlite.ts'
import { CrewWindow, serveTeams } from '../test/support/crew-windows.ts'
import { noPostgres, startPostgres } from '../test/support/postgres.ts'
import { Scratch } from '../test/support/scratch.ts'
import { createTeam } from '../test/support/team.ts'
import { median, percentile, printTable, time } from './support/figures.ts'

const WAKES = 500
const OLD_UNREAD = 200
const SENDERS = 8
const POSTS = 20_000
const READS = 500
const STORED = [10_000, 1_000_000]
const BATCH = 10_000
const BODY = 'The parser change has landed on main; rebase before you touch src/parser, and run the tests again.'

const home = new Scratch()

/** From the start of a post to the wake's arrival at the other window's adapter. */
async function wakeTimes(path, from, to) {
  let arrived = () => {}
  await to.listen(({ kind }) => kind === 'wake' && arrived())
  await to.prompt('Work.')
  const post = () => from.tool('post_message', { to: to.address, body: BODY })
  for (let count = 0; count < OLD_UNREAD; count++) await post()

  const samples = []
  const nextWake = () =>
    new Promise((resolve) => {
      arrived = resolve
    })
  await Promise.all([nextWake(), to.stop('Done.')])
  for (let count = 0; count < WAKES; count++) {
    // Its user types, as the limit of ten wakes an hour requires, and the turn ends.
    await to.prompt('Go on.')
    await to.stop('Done.')
    while ((await to.tool('whoami')).state !== 'idle') await sleep(1)
    await sleep(5)
    const woken = nextWake()
    const [ms] = await Promise.all([time(() => woken), post()])
    samples.push(ms)
  }
  return { path, 'p50 ms': median(samples), 'p99 ms': percentile(samples, 0.99) }
}

async function wakeLocally() {
  return wakeTimes('one daemon', await CrewWindow.open(home), await CrewWindow.open(home))
}

/** Two machines, each on a replica of its own, so that every wake goes through LISTEN and NOTIFY. */
async function wakeThroughPostgres(postgres) {
  const database = await postgres.createDatabase()
  const store = await openPostgres(database)
  const { tokens } = await createTeam(new Bus(store))
  await store.close()
  const machines = [new Scratch(), new Scratch()]
  try {
    const windows = []
    for (const machine of machines) {
      const { url } = await serveTeams(machine, database, '--rate', '1000000')
      await machine.gaffer(['crew', 'join', url], { input: tokens.ann.token })
      await machine.startDaemon()
      windows.push(await CrewWindow.open(machine))
    }
    return await wakeTimes('two daemons, two replicas, PostgreSQL', windows[0], windows[1])
  } finally {
    for (const machine of machines) await machine.remove()
  }
}

/** Each message is a request of its own on the daemon's socket, and is committed before it is acknowledged. */
async function throughput() {
  const windows = await Promise.all(Array.from({ length: SENDERS }, () => CrewWindow.open(home)))
  const send = async (window, index) => {
    const to = windows[(index + 1) % SENDERS].address
    for (let count = 0; count < POSTS / SENDERS; count++)
      await window.tool('post_message', { to, body: BODY }, `${count}`)
  }
  const ms = await time(() => Promise.all(windows.map(send)))
  return { windows: SENDERS, messages: POSTS, 'messages a second': (POSTS / ms) * 1000 }
}

/** Fills a store with mail that the reader has already read, and returns a timer of one read of ten new messages. */
async function inboxWith(store, stored) {
  const team = await createTeam(new Bus(store))
  const [reader, writer] = [await team.open('ann/reader'), await team.open('bob/writer')]
  const post = () => writer('post_message', { to: reader.address, body: BODY })
  await post()
  await reader('read_messages', {})
  const columns = sql.raw('team_id, at, kind, audience, recipient, in_channel, sender_id, sender, size')
  for (let from = 0; from < stored; from += BATCH) {
    await sql`with recursive ids (n) as (select 0 union all select n + 1 from ids where n < ${sql.lit(BATCH - 1)})
              insert into messages (id, body, ${columns}) select ${sql.lit(100 + from)} + n, 'old', ${columns}
              from ids cross join (select * from messages where serial = 1) as first`.execute(store.db)
  }
  await store.db
    .updateTable('teams')
    .set({ last_id: stored + 100 })
    .execute()
  return async () => {
    for (let count = 0; count < 10; count++) await post()
    return time(() => reader('read_messages', {}))
  }
}

async function inboxReads(name, open) {
  const stores = await Promise.all(STORED.map(open))
  const reads = []
  for (const [index, store] of stores.entries()) reads.push(await inboxWith(store, STORED[index]))
  const samples = stores.map(() => [])
  // In turns, so that the machine's noise falls on both alike.
  for (let count = 0; count < READS; count++)
    for (const [index, read] of reads.entries()) samples[index].push(await read())
  await Promise.all(stores.map((store) => store.close()))
  const [few, many] = samples.map(median)
  return { store: name, 'ms at 10,000': few, 'ms at 1,000,000': many, ratio: many / few }
}

const wanted = (part) => process.argv.length < 3 || process.argv.includes(part)
const postgres = noPostgres ? undefined : await startPostgres()
try {
  await home.startDaemon()
  if (wanted('wake'))
    printTable('Post to wake', [await wakeLocally(), ...(postgres ? [await wakeThroughPostgres(postgres)] : [])])
  if (wanted('posts')) printTable('Posting', [await throughput()])
  if (wanted('inbox')) {
    const rows = [await inboxReads('SQLite', (stored) => openSqlite(join(home.home, `${stored}.db`)))]
    if (postgres) rows.push(await inboxReads('PostgreSQL', async () => openPostgres(await postgres.createDatabase())))
    printTable('Reading ten new messages, by the number stored', rows)
  }
} finally {
  await home.remove()
  await postgres?.stop()
}
