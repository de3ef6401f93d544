import { AsyncLocalStorage, createHook } from 'node:async_hooks'
import { messageOf } from '../../core/text.ts'
import { sharedClock, writeMark } from '../marker.ts'
import { MAX_BLOCK_MS, MAX_MEMORY_MB, seconds } from '../protocol.ts'
import { send } from './channel.ts'
import type { Hook } from './hook.ts'
import { LASTING } from './leftovers.ts'
import { MemoryMeter } from './memory.ts'

/** One run of a handler or of a file's loading, with every timer and promise that it starts. */
export interface Activity {
  hook: Hook
  conversation?: string
  /** How long it may keep the event loop from turning. */
  blockMs: number
  /** How long of that it may spend in loops, where that is less. */
  loopMs?: number
  /** Ends the wait for it. Absent once it has ended. */
  abort?(error: unknown): void
}

const LOOP_METER_MS = 20

const storage = new AsyncLocalStorage<Activity | undefined>()
const memory = new MemoryMeter()
/** The activity that has run last in this turn of the event loop. */
let running: Activity | undefined
let isTurnEnding = false
let loopingSince: number | undefined
let meteredAt = 0

export const currentActivity = (): Activity | undefined => storage.getStore() ?? running

export class TimedOut extends Error {}

/** Runs a hook's code as `activity`. It rejects when the code throws, even in a callback, or outlasts `timeoutMs`. */
export function perform(activity: Activity, timeoutMs: number, work: () => unknown): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined
  return new Promise((resolve, reject) => {
    activity.abort = reject
    timer = setTimeout(() => reject(new TimedOut(`gave no answer within ${seconds(timeoutMs)}`)), timeoutMs)
    enter(activity)
    Promise.resolve(storage.run(activity, work)).then(resolve, reject)
  }).finally(() => {
    clearTimeout(timer)
    activity.abort = undefined
    activity.blockMs = MAX_BLOCK_MS
  })
}

/** Does work of our own, such as compiling, whose time and memory no hook is to answer for. */
export function unaccounted<T>(work: () => T): T {
  const interrupted = running
  enter(undefined)
  try {
    return work()
  } finally {
    enter(interrupted)
  }
}

function enter(activity: Activity | undefined): void {
  if (activity === running) return
  if (!memory.charge(running?.hook)) cutOffLeak()
  running = activity
  loopingSince = undefined
  writeMark(activity && { file: activity.hook.index, until: sharedClock() + activity.blockMs })
  if (isTurnEnding || !activity) return
  isTurnEnding = true
  storage.run(undefined, setImmediate, () => {
    isTurnEnding = false
    enter(undefined)
  })
}

/** Memory can't be taken back, so the daemon replaces the process, without the file that took the most. */
function cutOffLeak(): void {
  memory.greediest()?.fail(`took the hooks' memory past ${MAX_MEMORY_MB} MB`, true)
}

/** Called at each turn of each loop in a hook's code. An exception ends a runaway and spares its siblings' state. */
export function guardLoop(): void {
  if (!running) return
  const { hook, blockMs, loopMs = blockMs } = running
  const now = performance.now()
  loopingSince ??= now
  if (now - meteredAt > LOOP_METER_MS) {
    meteredAt = now
    if (!memory.charge(hook)) cutOffLeak()
  }
  if (now - loopingSince > loopMs) hook.fail(hook.describe(new Error(`looped for more than ${seconds(loopMs)}`)))
  if (hook.failure !== undefined) throw new Error(hook.failure)
}

/** From now on, whatever a hook does to the process is traced back to it. */
export function superviseProcess(): void {
  createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'PROMISE' && LASTING.test(type)) storage.getStore()?.hook.leftovers.note(resource)
    },
    before() {
      const activity = storage.getStore()
      if (activity) enter(activity)
    },
  }).enable()

  process.exit = (): never => {
    const error = new Error('called process.exit')
    const hook = currentActivity()?.hook
    hook?.fail(hook.describe(error))
    throw error
  }

  process.on('uncaughtException', (error) => {
    const activity = currentActivity()
    if (!activity) console.error(messageOf(error))
    else if (activity.abort) activity.abort(error)
    else if (activity.hook.maySpeak()) {
      send({ kind: 'stray', file: activity.hook.index, why: activity.hook.describe(error) })
    }
  })
}
