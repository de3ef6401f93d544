import { setTimeout as sleep } from 'node:timers/promises'
import { inspectBinding } from '../crew/machine/binding.ts'
import { isAttended, isHandledByMod } from '../hosts/claude/adapter.ts'
import { type Payload, text } from '../hosts/payload.ts'
import { userLocations } from '../system/installation.ts'
import { hook } from './crew/hook.ts'

const BIND_WITHIN_MS = 10_000
const POLL_MS = 500

/** The crew's watcher as an asyncRewake hook of Claude Code's. It exits 2, with the text, to wake the window. */
export async function rewake(payload: Payload): Promise<void> {
  // A headless client waits half a minute for a watcher before it exits.
  if (isHandledByMod(process.env) || !isAttended(process.env)) return
  const binding = text(payload.session_id)
  // The hook that binds the window and reads it its waiting mail starts at the same moment as this one.
  for (const deadline = Date.now() + BIND_WITHIN_MS; Date.now() < deadline; ) {
    const isBound = typeof inspectBinding(userLocations(), binding) !== 'string'
    await sleep(POLL_MS)
    if (isBound) return hook({ binding, event: 'watch' })
  }
}
