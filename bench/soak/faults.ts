import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import {
  closeSync,
  cpSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isAlive } from '../../src/system/processes.ts'
import { ROOT } from '../../test/support/scratch.ts'

const daemonPid = async (scratch) => (await scratch.call('hello')).pid

/** Puts the state folder on a small disk of its own. It needs root, and says whether it could. */
export function mountSmallDisk(scratch) {
  const { state } = scratch.locations
  mkdirSync(state, { recursive: true })
  try {
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=256m,mode=700', 'tmpfs', state], { stdio: 'ignore' })
  } catch {
    return false
  }
  scratch.defer(() => execFileSync('umount', ['--lazy', state]))
  return true
}

/** A copy of the package that claims to have been built just now. */
function newerBuild(scratch) {
  const copy = join(scratch.home, `build-${Date.now()}`)
  for (const part of ['dist', 'package.json']) cpSync(join(ROOT, part), join(copy, part), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'))
  for (const name of readdirSync(join(copy, 'dist'), { recursive: true }).filter((each) => each.endsWith('.cjs'))) {
    const path = join(copy, 'dist', name)
    writeFileSync(path, readFileSync(path, 'utf8').replace(/"at": 0x[\da-f]+/, `"at": ${Date.now()}`))
  }
  return join(copy, 'dist/gaffer.cjs')
}

function scribbleOn(path) {
  const file = openSync(path, 'r+')
  writeSync(file, randomBytes(Math.min(statSync(path).size, 1 << 20)))
  closeSync(file)
}

const jevFails =
  (failure) =>
  async ({ jev, lastsMs }) => {
    jev.failure = failure
    await sleep(lastsMs)
    jev.failure = undefined
  }

/** Each is done to a daemon that answers. One that `losesMessages` destroys the crew's database on purpose. */
export const FAULTS = {
  'killed with -9': { inflict: async ({ scratch }) => process.kill(await daemonPid(scratch), 'SIGKILL') },
  'stopped with SIGSTOP': {
    async inflict({ scratch, freezesMs }) {
      const pid = await daemonPid(scratch)
      process.kill(pid, 'SIGSTOP')
      await sleep(freezesMs)
      process.kill(pid, 'SIGCONT')
    },
  },
  upgraded: {
    async inflict({ scratch, tally }) {
      const old = await daemonPid(scratch)
      await scratch.run(process.execPath, [newerBuild(scratch), 'daemon', 'start'])
      if ((await daemonPid(scratch).catch(() => undefined)) === old) tally.fault('The old build did not give way')
    },
  },
  'disk full': {
    needsSmallDisk: true,
    async inflict({ scratch, lastsMs }) {
      const filler = join(scratch.locations.state, 'filler')
      await scratch.run('dd', ['if=/dev/zero', `of=${filler}`, 'bs=1M'])
      await sleep(lastsMs)
      // A daemon must be able to start on a full disk, too.
      process.kill(await daemonPid(scratch), 'SIGKILL')
      await sleep(lastsMs)
      rmSync(filler)
    },
  },
  'journal corrupt': {
    async inflict({ scratch, tally, until }) {
      const { state } = scratch.locations
      const setAside = () => readdirSync(state).filter((name) => /^journal\.db\.corrupt-\d+$/.test(name)).length
      const before = setAside()
      const pid = await daemonPid(scratch)
      await scratch.call('flush')
      process.kill(pid, 'SIGSTOP')
      for (const name of ['journal.db', 'journal.db-wal']) scribbleOn(join(state, name))
      process.kill(pid, 'SIGKILL')
      if (!(await until(() => setAside() > before))) tally.fault('The corrupt journal was not set aside')
    },
  },
  'Jev hangs': { inflict: jevFails('hang') },
  'Jev throttles': { inflict: jevFails({ status: 429, headers: { 'retry-after': '1' } }) },
  'Jev returns rubbish': {
    inflict: jevFails({ status: 200, body: { answers: { destroys: { noul: 'no' } }, usage: [] } }),
  },
  'folder deleted': {
    losesMessages: true,
    async inflict({ scratch, until }) {
      const { state } = scratch.locations
      const old = await daemonPid(scratch)
      for (const name of readdirSync(state)) rmSync(join(state, name), { recursive: true, force: true, maxRetries: 5 })
      await until(() => !isAlive(old))
    },
  },
}
