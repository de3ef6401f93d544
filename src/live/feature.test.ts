import { expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../../test/support/fixtures.ts'
import { hook, writeHook } from '../../test/support/hooks.ts'
import { watchSettings } from '../config/live.ts'
import { Windows } from '../daemon/windows.ts'
import { HookExecutor } from '../hooks/executor.ts'
import { HookRegistry } from '../hooks/registry.ts'
import { isAlive } from '../system/processes.ts'
import { createLive, LINGER_MS } from './feature.ts'

test("a project's hooks are let go long after its last window has closed, and not before", async () => {
  const s = scratch()
  writeHook(s, 'a.ts', hook(`gaffer.on('PreCommand', () => {})`))
  const [registry, settings, conversations] = [new HookRegistry(), watchSettings(s.locations), new Windows(() => {})]
  const executor = new HookExecutor(registry)
  const live = createLive(
    { locations: s.locations, settings, registry, executor, conversations, log() {} },
    { ready: false },
  )
  vi.useFakeTimers({ toFake: ['setInterval', 'performance'] })
  onTestFinished(async () => {
    vi.useRealTimers()
    await live.close()
    settings.close()
  })

  const window = conversations.touch({ id: 'one', host: 'claude', root: s.project, canAsk: true })
  const { pid } = await live.calls['hooks.list']({ root: s.project })
  vi.advanceTimersByTime(3 * LINGER_MS)
  conversations.close(window)
  vi.advanceTimersByTime(LINGER_MS / 2)
  expect([registry.list().length, isAlive(pid)]).toEqual([1, true])

  vi.advanceTimersByTime(LINGER_MS)
  vi.useRealTimers()
  expect(registry.list()).toEqual([])
  await expect.poll(() => isAlive(pid)).toBe(false)
})
