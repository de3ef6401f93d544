import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { TOOLS } from '../../src/crew/tools/catalog.ts'
import { CrewWindow, connectMcp, serveTeams } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'
import { noPostgres, type Postgres, startPostgres } from '../support/postgres.ts'

describe.skipIf(noPostgres)('a team', () => {
  let postgres: Postgres
  beforeAll(async () => {
    postgres = await startPostgres()
  })
  afterAll(() => postgres.stop())

  async function team(...serveArgs) {
    const s = scratch()
    const database = await postgres.createDatabase()
    const administer = (...args) => s.json('crew', ...args, '--database', database)
    const [server] = await Promise.all([serveTeams(s, database, ...serveArgs), administer('team', 'add', 'acme')])
    const enlist = async (agent) => {
      await administer('agent', 'add', 'acme', agent)
      return administer('token', 'issue', 'acme', agent)
    }
    const join = async (machine, { token }) => {
      const joined = await machine.gaffer(['crew', 'join', new URL(server.url).origin], { input: `${token}\r\n` })
      expect(joined).toMatchObject({ status: 0 })
      await machine.startDaemon()
      return machine
    }
    const mcp = ({ token }) =>
      connectMcp(
        s,
        new StreamableHTTPClientTransport(new URL(server.url), {
          requestInit: { headers: { authorization: `Bearer ${token}` } },
        }),
      )
    return { s, database, server, administer, enlist, join, mcp }
  }

  test('the official client works against the server until its token is revoked', async () => {
    const { administer, enlist, mcp } = await team()
    const [annToken, bobToken] = await Promise.all([enlist('ann'), enlist('bob')])
    const [ann, bob] = [await mcp(annToken), await mcp(bobToken)]
    expect((await ann.client.listTools()).tools.map(({ name }) => name)).toEqual(Object.keys(TOOLS))
    const waiting = bob.tool('wait_for_updates')
    await ann.tool('post_message', { to: 'bob', body: 'Hello' })
    expect((await waiting).messages).toMatchObject([{ from: 'ann/console', body: 'Hello' }])

    await administer('token', 'revoke', annToken.id)
    await expect(ann.tool('whoami')).rejects.toMatchObject({ code: 401 })
    expect((await administer('token', 'list', 'acme')).tokens).toMatchObject([{ revoked: true }, { revoked: false }])
  })

  test('health follows the database, and SIGTERM ends the server cleanly', async () => {
    const { server } = await team()
    const health = async () => (await fetch(new URL('/health', server.url))).status
    await postgres.crash()
    const whileDown = await health().finally(postgres.start)
    expect(whileDown).toBe(503)
    await expect.poll(health).toBe(200)
    server.child.kill('SIGTERM')
    expect(await once(server.child, 'exit')).toEqual([0, null])
  })

  test('it refuses a request with no token, over the size, in a batch or over the rate', async () => {
    const { server, enlist } = await team('--rate', '3')
    const { token } = await enlist('ann')
    const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' }
    const post = async (body, authorization = `Bearer ${token}`) =>
      (await fetch(server.url, { method: 'POST', headers: { ...headers, authorization }, body })).status
    const ping = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' })
    expect([await post(ping, ''), await post(ping, 'Bearer wrong')]).toEqual([401, 401])
    expect([await post('{'), await post(`[${ping}]`), await post(ping), await post(ping)]).toEqual([400, 400, 200, 429])
    expect(await post(' '.repeat(5 * 2 ** 20))).toBe(413)
  })

  test('join refuses plain HTTP off loopback and a wrong token, and stores a good one privately', async () => {
    const { s, server, enlist, join: joinTeam } = await team()
    const { token } = await enlist('ann')
    const attempt = async (url, input) => (await s.gaffer(['crew', 'join', url], { input })).stderr
    // With no token given, nothing would be sent even if the URL were accepted.
    expect(await attempt('http://crew.invalid', '')).toContain('Plain HTTP is refused')
    expect(await attempt(server.url, `${token.slice(0, -4)}0000`)).toContain('The credential is unknown')
    await joinTeam(s, { token })
    expect(statSync(join(s.locations.config, 'credentials-team.json')).mode & 0o777).toBe(0o600)

    expect((await s.gaffer(['check', `cat ${s.locations.config}/credentials-team.json`])).stdout).toMatch(/^ask/)

    const env = { GAFFER_CREW_TOKEN: (await enlist('bob')).token }
    await s.json('daemon', 'stop')
    expect((await s.gaffer(['crew', 'call', 'whoami'], { env })).stdout).toContain('"agent": "ann"')
    expect(readFileSync(join(s.locations.state, 'daemon.log'), 'utf8')).not.toContain(token)
  })

  test('open windows follow a join and a leave', async () => {
    const { s, enlist, join, mcp } = await team()
    await s.startDaemon()
    const window = await CrewWindow.open(s)
    const token = await enlist('ann')
    await join(s, token)
    expect(await window.tool('whoami')).toMatchObject({ team: 'acme', agent: 'ann' })
    await s.json('crew', 'leave')
    expect(await window.tool('whoami')).toMatchObject({ team: 'local', address: window.address })
    expect((await (await mcp(token)).tool('team_digest')).windows).toMatchObject([{ you: true }])
  })

  test('across machines a lock is checked and a question holds a turn, but a wake takes consent', async () => {
    const { enlist, join } = await team()
    const [annHome, bobHome] = await Promise.all(
      ['ann', 'bob'].map(async (agent) => join(scratch(), await enlist(agent))),
    )
    for (const home of [annHome, bobHome]) home.git('remote', 'add', 'origin', 'git@example.com:acme/app.git')
    const [ann, bob] = [await CrewWindow.open(annHome), await CrewWindow.open(bobHome)]
    await bob.listen()
    await expect.poll(() => bob.tool('whoami')).toMatchObject({ wake: { by: 'mod', from: 'own' } })

    await ann.tool('acquire_lock', { path: 'README.md' })
    await expect.poll(async () => (await bob.command('echo x > README.md')).line).toContain(`locked by ${ann.address}`)

    const asked = await ann.tool('ask_agent', { to: bob.address, question: 'Lunch?', timeout_seconds: 0 })
    expect(asked.delivered_to).toEqual([{ address: bob.address, wakes: false }])
    await expect.poll(() => bob.notices).toMatchObject([{ kind: 'status' }])
    expect((await bob.stop('Done.')).line).toContain('"Lunch?"')
    await bob.stop('Done.')

    bobHome.configure('[crew]\nwake_from = "team"\n')
    await expect.poll(() => bob.tool('whoami')).toMatchObject({ wake: { from: 'team' } })
    await ann.tool('post_message', { to: 'bob', body: 'Now?' })
    await expect.poll(() => bob.wakes).toEqual([expect.stringContaining('"Now?"')])
  })

  test('no verdict waits for a server that hangs, and the window goes on when another takes its place', async () => {
    const { s, database, server, enlist, join } = await team()
    await join(s, await enlist('ann'))
    const [one, two] = [await CrewWindow.open(s), await CrewWindow.open(s)]
    await one.tool('acquire_lock', { path: 'README.md' })
    await expect.poll(async () => (await two.command('echo x > README.md')).verdict).toBe('ask')

    server.child.kill('SIGSTOP')
    let hasGivenUp = false
    const failure = two.tool('whoami').catch((error) => {
      hasGivenUp = true
      return error
    })
    await two.prompt('Work.')
    expect((await two.command('echo x > README.md')).verdict).toBe('ask')
    expect((await two.stop('Done.')).verdict).toBe('pass')
    expect((await new CrewWindow(s).command('echo x > free.txt')).verdict).not.toBe('ask')
    expect(hasGivenUp).toBe(false)
    expect(await failure).toMatchObject({ code: 'unavailable' })

    server.child.kill('SIGKILL')
    await once(server.child, 'exit')
    await expect.poll(async () => (await s.call('status')).features.crew.problems).toHaveLength(1)
    await serveTeams(s, database, '--port', new URL(server.url).port)
    expect(await two.tool('whoami')).toMatchObject({ address: two.address, epoch: 1 })
  })

  test('a failure is known by its code, whatever its words hold', async () => {
    const { s, enlist, join } = await team()
    await join(s, await enlist('ann'))
    const window = await CrewWindow.open(s)
    await expect(window.tool('get_task', { key: '401 unauthorized fenced' })).rejects.toMatchObject({
      code: 'not_found',
    })
    expect(await window.tool('whoami')).toMatchObject({ epoch: 1 })
  })

  test('a database that can’t be opened is named as the cause', async () => {
    const s = scratch()
    const newer = await postgres.createDatabase()
    await postgres.query('create table gaffer_migrations as select generate_series(1, 99) as version', newer)
    expect((await s.gaffer(['crew', 'serve', '--database', newer])).stderr).toContain('written by a newer Gaffer')
    expect((await s.gaffer(['crew', 'serve', '--database', newer.replace('crew_', 'absent_')])).stderr).toContain(
      'does not exist',
    )
  })
})
