// What the mod adds to the start of the real Claude Code, timed to its first request to the model.
import { openClaude, PLUGIN } from '../test/support/claude.ts'
import { say } from '../test/support/model.ts'
import { Scratch } from '../test/support/scratch.ts'
import { median, printTable } from './support/figures.ts'
import { EMPTY_MOD, writeMod } from './support/mods.ts'

const ROUNDS = 21

async function timeStart(scratch, plugins) {
  let asked
  const script = () => {
    asked = performance.now()
    return say('Hello.')
  }
  const started = performance.now()
  const window = await openClaude(scratch, { plugins, script })
  await window.turn('Hello.')
  await window.close()
  return asked - started
}

const scratch = new Scratch()
try {
  const contestants = [
    { name: 'No mod', plugins: [] },
    { name: 'Empty mod', plugins: [writeMod(scratch, 'empty', EMPTY_MOD)] },
    { name: 'Gaffer, no daemon yet', plugins: [PLUGIN], daemon: 'stop' },
    { name: 'Gaffer, daemon running', plugins: [PLUGIN], daemon: 'start' },
  ].map((contestant) => ({ ...contestant, times: [] }))
  for (let round = 0; round < ROUNDS; round++) {
    for (const { plugins, daemon, times } of contestants) {
      if (daemon) await scratch.json('daemon', daemon)
      times.push(await timeStart(scratch, plugins))
    }
  }
  const empty = median(contestants[1].times)
  printTable(
    "Claude Code's start",
    contestants.map(({ name, times }) => ({
      With: name,
      ms: median(times),
      'Over an empty mod': median(times) - empty,
    })),
  )
} finally {
  await scratch.remove()
}
