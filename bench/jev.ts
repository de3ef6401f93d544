import { maskSecrets } from '../src/secrets/mask.ts'
import { startJevServer } from '../test/support/jev-server.ts'
import { Scratch } from '../test/support/scratch.ts'
import { WireWindow } from '../test/support/window.ts'
import { EVERYDAY } from './support/commands.ts'
import { median, printTable, time } from './support/figures.ts'

const ROUNDS = 300
const MASK_ROUNDS = 10_000

/** What Gaffer adds to a Jev call: the stand-in answers at once, where Jev takes about 250 ms. */
async function measure(scratch, state) {
  const window = new WireWindow(scratch)
  await window.command('frobnicate --all')
  const { memory_mb } = (await scratch.call('status')).daemon
  const times = []
  for (let round = 0; round < ROUNDS; round++) times.push(await time(() => window.command('frobnicate --all')))
  await window.end()
  return { daemon: state, 'median ms': median(times), 'MB after one command': memory_mb }
}

const scratch = new Scratch()
const jev = await startJevServer()
try {
  await scratch.startDaemon()
  const rows = [await measure(scratch, 'logged out')]
  await scratch.json('daemon', 'stop')
  jev.logIn(scratch.locations)
  await scratch.startDaemon()
  rows.push(await measure(scratch, 'logged in'))
  printTable(`An unknown command: ${jev.requests.length} questions over ${jev.connections} connection(s)`, rows)
} finally {
  await scratch.remove()
  await jev.close()
}

const ms = await time(() => {
  for (let round = 0; round < MASK_ROUNDS; round++) for (const command of EVERYDAY) maskSecrets(command)
})
printTable('Masking an everyday command', [{ µs: (ms * 1000) / MASK_ROUNDS / EVERYDAY.length }])
