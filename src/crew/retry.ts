import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../core/units.ts'
import { hasCode } from './errors.ts'
import type { Request } from './link.ts'
import { parseArguments } from './tools/operations.ts'

const PAUSES_MS = [50, 250, 1000, 2000]
/** No attempt begins later than this after the wait that was asked for. */
const GIVE_UP_MS = 4 * SECOND

/** How long a request asks to wait, in milliseconds. */
export function waitOf({ operation, args }: Request): number {
  return Number(parseArguments(operation, args).timeout_seconds ?? 0) * SECOND
}

/** Rides out a restart of a daemon, a server or its database. Every attempt carries the same request id. */
export async function persistently<T>(
  request: Request,
  attempt: (request: Request) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const waitMs = waitOf(request)
  const waitEnds = Date.now() + waitMs
  const pauses = [...PAUSES_MS]
  for (let sent = { ...request, id: request.id ?? randomUUID() }; ; ) {
    try {
      return await attempt(sent)
    } catch (error) {
      const pause = pauses.shift()
      const isHopeless = pause === undefined || Date.now() + pause > waitEnds + GIVE_UP_MS
      if (isHopeless || signal?.aborted || !hasCode(error, 'unavailable')) throw error
      await sleep(pause, undefined, { signal })
    }
    const timeout_seconds = Math.max(0, waitEnds - Date.now()) / SECOND
    if (waitMs > 0) sent = { ...sent, args: { ...(sent.args as object), timeout_seconds } }
  }
}
