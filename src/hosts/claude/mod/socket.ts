import { BUILD } from '../../../core/build.ts'
import { type Locations, nodeLinkPath } from '../../../core/locations.ts'
import { BUILD_HEADER, GIVING_WAY, MAX_REQUEST_BYTES } from '../../../runtime/wire.ts'
import type { Client } from './client.ts'

/** The request was at fault. The daemon is well, and the same request would fail again. */
export class Rejected extends Error {}

const START_WITHIN_MS = 25_000
const PROBE_WITHIN_MS = 2000

/** Prints the client's pid, then the folder if it is the user's own and private. A mod can't learn either by itself. */
const PROBE = 'echo $PPID; [ -O "$1" ] && exec find "$1" -maxdepth 0 -type d -perm 700'

export async function probe(
  client: Client,
  { socketFolder }: Locations,
): Promise<{ pid?: number; isPrivate: boolean }> {
  const { stdout } = await client.run(['/bin/sh', '-c', PROBE, 'sh', socketFolder], PROBE_WITHIN_MS)
  const [pid, folder] = stdout.split('\n')
  return { pid: Number(pid) || undefined, isPrivate: Boolean(folder) }
}

/** The package's folder. An installed plugin is a link into it. */
export async function installationOf(client: Client): Promise<string> {
  const plugin = (await client.stat(client.pluginRoot))?.realPath ?? client.pluginRoot
  return plugin.slice(0, plugin.lastIndexOf('/'))
}

/** Resolves once a daemon answers on a socket in a private folder. */
export async function startDaemon(client: Client, locations: Locations): Promise<void> {
  // The Node that installed Gaffer may have been removed since.
  const [installation, node] = await Promise.all([installationOf(client), client.stat(nodeLinkPath(locations))])
  const cli = `${installation}/dist/gaffer.cjs`
  const { exitCode, stderr } = await client.run([node?.realPath ?? 'node', cli, 'daemon', 'start'], START_WITHIN_MS)
  if (exitCode !== 0) throw new Error(stderr.trim().replace(/^gaffer: /, ''))
}

/** A request with a `signal` is one that may stay open for long. */
export async function post<T>(
  client: Client,
  { socket }: Locations,
  name: string,
  request: unknown,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<T> {
  const body = JSON.stringify(request)
  // A character takes three bytes at most.
  if (body.length * 3 > MAX_REQUEST_BYTES && new TextEncoder().encode(body).length > MAX_REQUEST_BYTES) {
    throw new Rejected('It is too large to send to the daemon.')
  }
  const headers = { [BUILD_HEADER]: String(BUILD.at) }
  const url = `http://gaffer/${name}`
  const init = { method: 'POST', socketPath: socket, headers, body, timeoutMs }
  const { status, text } = await (signal ? client.fetchAside(url, init, signal) : client.fetch(url, init))
  const answer = JSON.parse(text)
  if (status === 200) return answer
  throw status === GIVING_WAY ? new Error(answer.error) : new Rejected(answer.error)
}
