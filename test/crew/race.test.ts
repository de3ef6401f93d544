import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Bus } from '../../src/crew/bus/bus.ts'
import { openPostgres } from '../../src/crew/bus/postgres.ts'
import { CrewError } from '../../src/crew/errors.ts'
import { teamLink } from '../../src/crew/team/link.ts'
import { CrewWindow, serveTeams } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'
import { noPostgres, startPostgres } from '../support/postgres.ts'
import { createTeam } from '../support/team.ts'

const WINDOWS = 50
const ROUNDS = 6

/** Sends a request until it is answered, as Gaffer's own clients do: with the same id each time. */
async function insist(send) {
  const id = randomUUID()
  for (let attempt = 0; ; attempt++) {
    try {
      return await send(id, attempt)
    } catch (error) {
      if (error instanceof CrewError && error.code !== 'unavailable') throw error
      await sleep(50)
    }
  }
}

/** Every window posts, reads, claims and locks at once, while `disasters` strike at even steps of the way. */
async function race(windows, disasters) {
  const sent = []
  const received = []
  const claimed = []
  const holders = new Set()
  let mostHolders = 0
  let holds = 0
  let progress = 0
  for (const [index, { tool }] of windows.entries()) {
    for (const key of [`a${index}`, `b${index}`]) await tool('create_task', { key, title: key })
  }
  const read = async ({ tool, address }) => {
    const { messages, more } = await tool('read_messages', { limit: 3 })
    for (const { kind, body } of messages) if (kind === 'message') received.push(`${address} ${body}`)
    return more
  }

  async function work(window, index) {
    const { tool, address } = window
    for (let round = 1; round <= ROUNDS; round++) {
      const to = windows[(index + round) % windows.length].address
      await tool('post_message', { to, body: `${address} ${round}` })
      sent.push(`${to} ${address} ${round}`)
      const claim = await (round % 2
        ? tool('claim_task', { key: `b${(round * 5 + (index % 5)) % WINDOWS}` })
        : tool('claim_next_task', {}))
      if (claim.claimed) {
        claimed.push(claim.task.key)
        await tool('complete_task', { key: claim.task.key })
      }
      const path = index % 2 ? 'src' : 'src/app.ts'
      if ((await tool('acquire_lock', { path })).acquired) {
        mostHolders = Math.max(mostHolders, holders.add(address).size)
        holds++
        await read(window)
        holders.delete(address)
        await tool('release_lock', { path })
      }
      await read(window)
      progress++
    }
  }

  async function strike() {
    for (const [index, disaster] of disasters.entries()) {
      while (progress < (WINDOWS * ROUNDS * (index + 1)) / (disasters.length + 2)) await sleep(2)
      expect(progress).toBeLessThan(WINDOWS * ROUNDS)
      await disaster()
    }
  }

  await Promise.all([strike(), ...windows.map(work)])
  for (const window of windows) while (await read(window));
  expect(received.sort()).toEqual(sent.sort())
  const { tasks } = await windows[0].tool('list_tasks', { status: 'done', limit: 200 })
  expect(claimed.sort()).toEqual(tasks.map(({ key }) => key).sort())
  expect(claimed).toHaveLength(2 * WINDOWS)
  expect({ mostHolders, wasContested: holds > 1 }).toEqual({ mostHolders: 1, wasContested: true })
  expect(await windows[0].tool('list_locks', {})).toEqual({ locks: [] })
}

test('50 windows race while the daemon is killed again and again', async () => {
  const s = scratch()
  let pid = await s.startDaemon()
  const opened = await Promise.all(Array.from({ length: WINDOWS }, () => CrewWindow.open(s)))
  const windows = opened.map((window) => ({
    address: window.address,
    tool: (name, args) => insist((id) => window.tool(name, args, id)),
  }))
  const killDaemon = async () => {
    process.kill(pid, 'SIGKILL')
    pid = await s.startDaemon()
  }
  await race(windows, Array(5).fill(killDaemon))
})

test.skipIf(noPostgres)(
  '50 windows race over two replicas, while one is killed and the database crashes',
  async () => {
    const s = scratch()
    const postgres = await startPostgres()
    s.defer(() => postgres.stop())
    const database = await postgres.createDatabase()
    const replicas = await Promise.all([serveTeams(s, database), serveTeams(s, database)])
    const links = replicas.map(({ url }) => teamLink(url))
    let turn = 0
    // Stands in for a load balancer, which leaves a replica alone once it has died.
    const balanced = (identity, request) =>
      insist((id) => {
        const at = turn++ % replicas.length
        return links[replicas[at].child.signalCode ? 1 : at](identity, { ...request, id }, AbortSignal.timeout(2000))
      })

    const store = await openPostgres(database)
    const team = await createTeam(new Bus(store), balanced)
    await store.close()
    const opened = await Promise.all(
      Array.from({ length: WINDOWS }, (_, index) => team.open(`${index % 2 ? 'ann' : 'bob'}/w${index}`)),
    )
    const killReplica = () => once(replicas[0].child.kill('SIGKILL') && replicas[0].child, 'exit')
    const crashDatabase = () => postgres.crash().then(postgres.start)
    await race(
      opened.map((tool) => ({ address: tool.address, tool })),
      [killReplica, crashDatabase],
    )
  },
  180_000,
)
