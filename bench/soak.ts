// A day's load with everything going wrong. It needs Linux, and root to fill a disk of its own. No command is run.
//
//   npx jiti bench/soak.ts [--windows N] [--events N] [--seed N]
import { parseArgs } from 'node:util'
import { Scratch } from '../test/support/scratch.ts'
import { soak } from './soak/soak.ts'
import { printTable } from './support/figures.ts'

const count = (usual) => ({ type: 'string', default: String(usual) })
const { values } = parseArgs({ options: { windows: count(100), events: count(1_000_000), seed: count(1) } })
const [windows, events, seed] = [values.windows, values.events, values.seed].map(Number)

const scratch = new Scratch()
try {
  const { tally, inflicted, samples } = await soak(scratch, {
    windows,
    events,
    seed,
    lastsMs: 3000,
    freezesMs: 25_000,
    onProgress: console.error,
  })
  printTable(`${windows} windows`, [
    {
      Events: tally.events,
      ...tally.verdicts,
      'Longest wait, ms': tally.longestMs,
      'Most Stop blocks': tally.mostStopBlocks,
      'Messages checked': tally.messagesChecked,
    },
  ])
  printTable('Faults inflicted', [inflicted])
  printTable(
    'The daemon once the faults are over',
    samples.map(({ pid, ...sample }) => ({ ...sample, pid: String(pid) })),
  )
  console.log('\nBroken promises:', tally.faults)
  process.exitCode = Object.keys(tally.faults).length > 0 ? 1 : 0
} finally {
  await scratch.remove()
}
