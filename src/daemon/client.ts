import { request } from 'node:http'
import { BUILD } from '../core/build.ts'
import type { Locations } from '../core/locations.ts'
import { BUILD_HEADER, GIVING_WAY } from '../runtime/wire.ts'
import { assertPrivate } from './socket-folder.ts'

/** No daemon of this build, or a newer one, is listening. Starting one should help. */
export class DaemonAbsent extends Error {}

const ABSENT_CODES = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE']

export interface CallOptions {
  timeoutMs?: number
  signal?: AbortSignal
}

/** Makes one of the daemon's calls. It starts no daemon: `ensureDaemon` does. */
export function callDaemon<T>(
  locations: Locations,
  name: string,
  body: unknown = {},
  options: CallOptions = {},
): Promise<T> {
  const { timeoutMs = 5000, signal } = options
  const headers = { [BUILD_HEADER]: BUILD.at }
  return new Promise<{ status?: number; text: string }>((resolve, reject) => {
    assertPrivate(locations.socketFolder)
    const target = {
      socketPath: locations.socket,
      path: `/${name}`,
      method: 'POST',
      headers,
      signal,
      timeout: timeoutMs,
    }
    const outgoing = request(target, (response) => {
      let text = ''
      response.setEncoding('utf8')
      response.on('data', (chunk: string) => {
        text += chunk
      })
      response.on('end', () => resolve({ status: response.statusCode, text })).on('error', reject)
    })
    outgoing.on('timeout', () => outgoing.destroy(new Error(`The daemon gave no answer within ${timeoutMs} ms.`)))
    outgoing.on('error', reject).end(JSON.stringify(body))
  }).then(
    ({ status, text }) => {
      if (status === GIVING_WAY) throw new DaemonAbsent('The daemon is giving way to a newer one.')
      if (status !== 200) throw new Error((JSON.parse(text) as { error: string }).error)
      return JSON.parse(text) as T
    },
    (error: NodeJS.ErrnoException) => {
      throw ABSENT_CODES.includes(error.code ?? '') ? new DaemonAbsent('The daemon is not running.') : error
    },
  )
}

/** As `callDaemon`, with `undefined` for an answer when no daemon runs. */
export async function askDaemon<T>(...call: Parameters<typeof callDaemon>): Promise<T | undefined> {
  try {
    return await callDaemon<T>(...call)
  } catch (error) {
    if (error instanceof DaemonAbsent) return undefined
    throw error
  }
}
