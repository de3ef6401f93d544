import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { messageOf } from '../../core/text.ts'
import { SECOND } from '../../core/units.ts'
import type { Hints } from './hints.ts'
import type { PostgresOptions } from './postgres.ts'

export const HINT_CHANNEL = 'gaffer_crew'
const PING_MS = 5 * SECOND
const RECONNECT_MS = 250

/** Turns PostgreSQL's notifications into hints, and keeps doing so across any failure. Returns the undo. */
export function listen(
  connection: pg.ClientConfig,
  hints: Hints,
  { log, pingMs = PING_MS }: PostgresOptions,
): () => Promise<void> {
  let stopped = false
  let interrupt = new AbortController()
  let listening = false

  async function listenUntilBroken(client: pg.Client): Promise<void> {
    const broken = new AbortController()
    interrupt = broken
    client.on('error', (error) => broken.abort(error))
    client.on('notification', ({ payload }) => hints.send(payload ?? ''))
    await client.connect()
    await client.query(`listen ${HINT_CHANNEL}`)
    listening = true
    // Whatever was said while nobody listened is lost.
    hints.sendToAll()
    while (!stopped) {
      await sleep(pingMs, undefined, { signal: broken.signal })
      // A connection that only listens can die without a sign.
      await client.query('select 1')
    }
  }

  async function keepListening(): Promise<void> {
    while (!stopped) {
      const client = new pg.Client({ ...connection, application_name: 'gaffer listener', query_timeout: pingMs })
      await listenUntilBroken(client).catch((error: Error) => {
        if (listening && !stopped) log?.(`Lost the database's notifications: ${messageOf(error.cause ?? error)}`)
      })
      listening = false
      await client.end()
      if (!stopped) await sleep(RECONNECT_MS)
    }
  }

  const finished = keepListening()
  return () => {
    stopped = true
    interrupt.abort()
    return finished
  }
}
