import { BUILD } from '../core/build.ts'
import type { Locations } from '../core/locations.ts'
import { BUILD_HEADER, GIVING_WAY } from '../runtime/wire.ts'
import { assertPrivate } from './socket-folder.ts'
import type { Transport } from './transport.ts'

/** No daemon of this build, or a newer one, is listening. Starting one should help. */
export class DaemonAbsent extends Error {}

const ABSENT_CODES = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE']

export interface CallOptions {
  timeoutMs?: number
  signal?: AbortSignal
  transport?: Transport
}

/** Makes one of the daemon's calls. It starts no daemon: `ensureDaemon` does. */
export async function callDaemon<T>(
  locations: Locations,
  name: string,
  request: unknown = {},
  options: CallOptions = {},
): Promise<T> {
  const { timeoutMs = 5000, signal, transport = (await import('./transport.ts')).overHttp } = options
  const post = {
    socketPath: locations.socket,
    path: `/${name}`,
    headers: { [BUILD_HEADER]: BUILD.at },
    timeoutMs,
    signal,
  }
  try {
    assertPrivate(locations.socketFolder)
    const { status, text } = await transport({ ...post, body: JSON.stringify(request) })
    if (status === undefined) throw new DaemonAbsent('The daemon went away.')
    if (status === GIVING_WAY) throw new DaemonAbsent('The daemon is giving way to a newer one.')
    if (status !== 200) throw new Error((JSON.parse(text) as { error: string }).error)
    return JSON.parse(text) as T
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException
    throw ABSENT_CODES.includes(code) ? new DaemonAbsent('The daemon is not running.') : error
  }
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
