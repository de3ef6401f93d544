import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { MINUTE, SECOND } from '../core/units.ts'
import { RECALL_WITHIN_MS, Tickets } from './tickets.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** Two windows take tickets, and `a` holds one. */
async function withTicketOut() {
  const room = { isSpare: true }
  const told = []
  const tickets = new Tickets({
    isSpare: async () => room.isSpare,
    notify: (window, { isValid }) => told.push(`${window} ${isValid ? 'gets' : 'loses'} it`),
  })
  for (const window of ['a', 'b']) tickets.takeBack(window)
  await Promise.all(['stranger', 'a', 'b'].map((window) => tickets.offer(window)))
  return { tickets, room, told }
}

test('only one window gets it, and only one that has asked', async () => {
  expect((await withTicketOut()).told).toEqual(['a gets it'])
})

test.each([
  ['answers', (tickets) => tickets.takeBack('a')],
  ['closes', (tickets) => tickets.forget('a')],
  ['stays silent for too long', () => vi.advanceTimersByTime(1)],
])('a recall waits until the holder %s', async (_, end) => {
  const { tickets, told } = await withTicketOut()
  const isBack = vi.fn()
  void Promise.all([tickets.recall(), tickets.recall()]).then(isBack)
  tickets.takeBack('b')
  await vi.advanceTimersByTimeAsync(RECALL_WITHIN_MS - 1)
  expect(isBack).not.toHaveBeenCalled()

  end(tickets)
  await vi.advanceTimersByTimeAsync(0)
  expect(isBack).toHaveBeenCalled()
  expect(told).toEqual(['a gets it', 'a loses it'])
  expect(tickets.recall()).toBeUndefined()
})

test('a window that did not answer gets no other until it does', async () => {
  const { tickets, told } = await withTicketOut()
  void tickets.recall()
  await vi.advanceTimersByTimeAsync(RECALL_WITHIN_MS)
  await tickets.offer('a')
  expect(told).toHaveLength(2)
  tickets.takeBack('a')
  await tickets.offer('a')
  expect(told.at(-1)).toBe('a gets it')
})

test('it is called in when memory runs short', async () => {
  const { room, told } = await withTicketOut()
  await vi.advanceTimersByTimeAsync(MINUTE)
  expect(told).toEqual(['a gets it'])
  room.isSpare = false
  await vi.advanceTimersByTimeAsync(5 * SECOND)
  expect(told).toEqual(['a gets it', 'a loses it'])
})

test('an unused one lapses, and leaves no timer', async () => {
  const { told } = await withTicketOut()
  await vi.advanceTimersByTimeAsync(11 * MINUTE)
  expect(told).toEqual(['a gets it', 'a loses it'])
  expect(vi.getTimerCount()).toBe(0)
})
