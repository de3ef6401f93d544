import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'

const DEBIAN = '/usr/lib/postgresql'
const folders = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
  ...(process.env.PATH ?? '').split(':'),
]
const programs = folders.find((folder) => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'postgres')))

/** Tests that need PostgreSQL are skipped without it, except in CI, where its absence is a failure. */
export const noPostgres = programs === undefined
if (noPostgres && process.env.CI === 'true') throw new Error('CI needs PostgreSQL: install the package "postgresql".')
if (noPostgres) console.warn('Skipping the tests on PostgreSQL. Install the package "postgresql" to run them.')

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid?.() !== 0) return undefined
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
  return { uid: id('-u'), gid: id('-g') }
}

/** A scratch server that listens only on a socket in its own folder. It commits with a real fsync. */
export async function startPostgres() {
  // Not $TMPDIR, which may be closed to another user or too long for a socket.
  const folder = mkdtempSync('/tmp/gaffer-pg-')
  const user = owner()
  if (user) chownSync(folder, user.uid, user.gid)
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } }
  const data = join(folder, 'data')
  const program = (name: string) => join(programs ?? '', name)
  execFileSync(program('initdb'), ['-D', data, '-U', 'gaffer', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options)

  const urlOf = (database: string) => `postgresql://gaffer@/${database}?host=${folder}`
  let server: ChildProcess
  let databases = 0
  const abandon = () => server.kill('SIGQUIT')
  process.once('exit', abandon)

  async function query(text: string, url = urlOf('postgres')) {
    const client = new pg.Client(url)
    await client.connect()
    return (await client.query(text).finally(() => client.end())).rows
  }

  async function start() {
    server = spawn(program('postgres'), ['-D', data, '-k', folder, '-c', 'listen_addresses='], {
      ...options,
      stdio: 'ignore',
    })
    while (!(await query('select 1').catch(() => undefined))) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL exited with status ${server.exitCode}`)
      await sleep(25)
    }
  }

  /** An immediate shutdown: the next start has to recover as from a crash. */
  async function crash() {
    if (server.exitCode !== null || server.signalCode !== null) return
    abandon()
    await once(server, 'exit')
  }

  await start()
  return {
    query,
    start,
    crash,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `crew_${++databases}`
      await query(`create database ${name}`)
      return urlOf(name)
    },
    async stop() {
      process.off('exit', abandon)
      await crash()
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>
