import { shortHash } from './hash.ts'

export interface Environment {
  HOME: string
  GAFFER_HOME?: string
  XDG_CONFIG_HOME?: string
  XDG_STATE_HOME?: string
}

export interface Locations {
  home: string
  /** Holds `config.toml`, `hooks/`, trust and credentials. */
  config: string
  /** Holds databases, snapshots and workers' output. */
  state: string
  /** Nothing is sent to the socket, and no daemon listens, unless this folder is the user's own and private. */
  socketFolder: string
  socket: string
}

/** macOS allows 104 bytes, and the client a few less. */
const MAX_SOCKET_BYTES = 100
const SOCKET_NAME = 'daemon.sock'

/** Where everything is. The mod, the daemon and the command all ask here. `cwd` is for a relative `GAFFER_HOME`. */
export function locate(env: Environment, cwd = env.HOME): Locations {
  const tidy = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, env.HOME), cwd)
  // By its specification, an XDG variable that is not absolute counts as unset.
  const under = (base: string | undefined, usual: string): string =>
    tidy(`${base?.startsWith('/') ? base : usual}/gaffer`)
  const moved = env.GAFFER_HOME && tidy(env.GAFFER_HOME)
  const config = moved || under(env.XDG_CONFIG_HOME, '~/.config')
  const state = moved ? `${moved}/state` : under(env.XDG_STATE_HOME, '~/.local/state')
  const fits = new TextEncoder().encode(`${state}/run/${SOCKET_NAME}`).length <= MAX_SOCKET_BYTES
  // Not $TMPDIR: hosts give their children different environments, and all must agree.
  const socketFolder = fits ? `${state}/run` : `/tmp/gaffer-${shortHash(state)}`
  return { home: env.HOME, config, state, socketFolder, socket: `${socketFolder}/${SOCKET_NAME}` }
}

/** As Node's, which the mod does not have. Two spellings of one folder must give one socket. */
function resolve(path: string, cwd: string): string {
  const names: string[] = []
  for (const name of (path.startsWith('/') ? path : `${cwd}/${path}`).split('/')) {
    if (name === '..') names.pop()
    else if (name && name !== '.') names.push(name)
  }
  return `/${names.join('/')}`
}

/** `gaffer install` links the Node that ran it here, since a host started from a desktop may have none on PATH. */
export function nodeLinkPath(locations: Locations): string {
  return `${locations.state}/bin/node`
}

export const projectFolder = (root: string): string => `${root === '/' ? '' : root}/.gaffer`

export function snapshotPath(locations: Locations, root: string): string {
  return `${locations.state}/snapshots/${shortHash(root)}.json`
}
