import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'libsql'
import { crewFolder, databasePath } from '../../src/crew/machine/binding.ts'
import { startJevServer } from '../../test/support/jev-server.ts'
import { descriptors, diskMb, memoryMb } from '../support/footprint.ts'
import { seeded } from '../support/random.ts'
import { SoakAgent } from './agent.ts'
import { FAULTS, mountSmallDisk } from './faults.ts'
import { layWorld, SECRETS } from './world.ts'

/** The longest that docs/daemon.md says a host may be kept waiting. */
export const DEADLINE_MS = 21_000
const RECOVER_WITHIN_MS = 90_000
const SAMPLES = 5

async function until(holds) {
  for (const deadline = Date.now() + RECOVER_WITHIN_MS; Date.now() < deadline; await sleep(50)) {
    if (
      await Promise.resolve()
        .then(holds)
        .catch(() => false)
    )
      return true
  }
  return false
}

class Tally {
  events = 0
  longestMs = 0
  mostStopBlocks = 0
  verdicts = { allow: 0, pass: 0, ask: 0, deny: 0 }
  acknowledged = []
  messagesChecked = 0
  faults = {}
  phase = 'the start'

  fault(what) {
    const key = `${what} (${this.phase})`
    this.faults[key] = (this.faults[key] ?? 0) + 1
  }
}

/**
 * Runs `windows` agents through `events` events. Faults come one after another through the first half, each
 * at least once, and the daemon's footprint is sampled through the second.
 */
export async function soak(scratch, { windows, events, seed, lastsMs, freezesMs, onProgress = (_line) => {} }) {
  const hasSmallDisk = mountSmallDisk(scratch)
  const jev = await startJevServer({ answers: () => 0.5 })
  scratch.defer(() => jev.close())
  scratch.defer(() => scratch.json('daemon', 'stop'))
  layWorld(scratch)
  jev.logIn(scratch.locations)

  const tally = new Tally()
  let isOver = false
  const agents = Array.from({ length: windows }, (_, index) =>
    new SoakAgent(scratch, seeded(seed + index), tally).work(() => isOver),
  )
  const allBack = async () =>
    (await scratch.call('status')).windows.filter(({ listening }) => listening).length >= 0.9 * windows
  const inflicted = {}
  const samples = []
  try {
    const faults = Object.entries(FAULTS).filter(([, { needsSmallDisk }]) => hasSmallDisk || !needsSmallDisk)
    await until(allBack)
    do {
      for (const [name, { inflict, losesMessages }] of faults) {
        await sleep(lastsMs)
        tally.phase = name
        onProgress(`${tally.events} events: ${name}`)
        if (losesMessages) audit(scratch, jev, tally)
        await inflict({ scratch, jev, tally, until, lastsMs, freezesMs })
        if (!(await until(allBack))) tally.fault(`The windows did not come back after: ${name}`)
        if (losesMessages) tally.acknowledged = []
        inflicted[name] = (inflicted[name] ?? 0) + 1
      }
    } while (tally.events < events / 4)

    const [from, span] = [tally.events, Math.max(events / 2, events - tally.events)]
    for (let sample = 1; sample <= SAMPLES; sample++) {
      while (tally.events < from + (span * sample) / SAMPLES) await sleep(50)
      const { pid } = await scratch.call('hello')
      samples.push({
        events: tally.events,
        pid,
        memoryMb: memoryMb(pid),
        descriptors: descriptors(pid),
        diskMb: diskMb(scratch.locations.state),
        ofItCrewMb: diskMb(crewFolder(scratch.locations)),
      })
    }
  } finally {
    isOver = true
    await Promise.all(agents)
  }

  const isEmpty = ({ features: { room } }) => room.running.length + room.queue.length === 0
  if (!(await until(async () => isEmpty(await scratch.call('status')))))
    tally.fault('A place in the waiting room leaked')
  const printed = await Promise.all([['log', '--limit', '20000'], ['status']].map((args) => scratch.json(...args)))
  if (holdsSecret(JSON.stringify(printed))) tally.fault('A secret was printed')
  audit(scratch, jev, tally)
  if (tally.longestMs > DEADLINE_MS) tally.fault('The host was held past the deadline')
  if (tally.mostStopBlocks > 3) tally.fault('Stop looped')
  return { tally, inflicted, samples }
}

const holdsSecret = (text) => SECRETS.some((secret) => text.includes(secret))

/** Looks for the planted secrets in all that was stored or sent, and for each acknowledged message. */
function audit(scratch, jev, tally) {
  const { state } = scratch.locations
  if (jev.requests.splice(0).some(({ raw }) => holdsSecret(raw))) tally.fault('A secret was sent to Jev')
  for (const entry of readdirSync(state, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    if (entry.isFile() && existsSync(path) && holdsSecret(readFileSync(path, 'latin1')))
      tally.fault(`A secret is in ${entry.name}`)
  }

  const db = new Sqlite(databasePath(scratch.locations))
  db.exec('PRAGMA busy_timeout = 5000')
  const bodies = db
    .prepare('SELECT body FROM messages')
    .all()
    .map(({ body }) => body)
  db.close()
  const stored = new Set(bodies)
  for (const id of tally.acknowledged) if (!stored.has(id)) tally.fault('An acknowledged message was lost')
  tally.messagesChecked += tally.acknowledged.length
}
