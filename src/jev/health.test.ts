import { expect, it, onTestFinished, vi } from 'vitest'
import { FAILURES_TO_TRIP, FIRST_PAUSE_MS, Health } from './health.ts'

it('sends one question after a pause, and waits twice as long when that fails too', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const health = new Health()
  const admitsAfter = (ms) => vi.advanceTimersByTime(ms) && health.admit(2000)
  const down = { kind: 'outage', why: 'down' }

  for (let count = 0; count < FAILURES_TO_TRIP; count++) health.note(down)
  expect([admitsAfter(FIRST_PAUSE_MS - 1), admitsAfter(1), admitsAfter(1)]).toEqual([false, true, false])
  health.note(down)
  expect([admitsAfter(FIRST_PAUSE_MS), admitsAfter(FIRST_PAUSE_MS)]).toEqual([false, true])
  health.note(undefined)
  health.note(down)
  expect([admitsAfter(0), admitsAfter(0)]).toEqual([true, true])
})
