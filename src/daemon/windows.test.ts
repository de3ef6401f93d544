import { expect, test } from 'vitest'
import { Windows } from './windows.ts'

test('after a long silence, only the windows that still listen are kept', () => {
  const windows = new Windows(() => {})
  const open = (id) => windows.touch({ id, host: 'claude', root: '/', canAsk: true })
  const listener = open('listening')
  open('silent')
  void windows.listen(listener, 1000, new AbortController().signal)

  windows.sweep(Date.now() + 2 * 60 * 60 * 1000)
  expect(windows.all()).toEqual([listener])
  windows.close(listener)
})
