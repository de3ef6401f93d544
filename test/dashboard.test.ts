import { once } from 'node:events'
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, test } from 'vitest'
import { startDashboard } from './support/dashboard.ts'
import { scratch } from './support/fixtures.ts'
import { writeJournal } from './support/sample-journal.ts'

const HOUR = 3_600_000

/** Unlike `fetch`, this lets a test choose the Host header and leaves the path as it is written. */
async function get(url, options = {}) {
  const [response] = await once(request(url, options).end(), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

const api = async (url, name, query = {}) => (await fetch(`${url}api/${name}?${new URLSearchParams(query)}`)).json()
const subjects = ({ decisions }) => decisions.map(({ subject }) => subject)

describe('who may read', () => {
  test('nothing is served without the token, to another host name, or to another site', async () => {
    const { url, port } = await startDashboard(scratch())
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{48}\/$/)
    const bare = `http://127.0.0.1:${port}/`
    for (const path of ['', 'page.js', 'api/decisions', 'api/now']) {
      expect((await get(url + path)).status).toBe(200)
      expect((await get(url + path, { headers: { host: `localhost:${port}` } })).status).toBe(200)
      expect((await get(bare + path)).status).toBe(401)
      expect((await get(`${bare}${'0'.repeat(48)}/${path}`)).status).toBe(401)
      for (const headers of [
        { host: `example.com:${port}` },
        { host: 'localhost.example.com' },
        { origin: 'http://127.0.0.1:1' },
      ]) {
        expect((await get(url + path, { headers })).status).toBe(403)
      }
    }
  })

  test('it only reads, serves only its own files, and keeps the token from other sites', async () => {
    const s = scratch()
    const { url } = await startDashboard(s)
    for (const method of ['POST', 'PUT', 'DELETE']) expect((await get(`${url}api/now`, { method })).status).toBe(405)
    for (const path of ['..%2Fgaffer.cjs', 'absent.js', 'api/absent']) expect((await get(url + path)).status).toBe(404)
    expect(await get(`${url}api/decisions?verdict=maybe`)).toMatchObject({
      status: 400,
      body: expect.stringContaining('verdict'),
    })
    expect((await get(url.slice(0, -1))).headers.location).toBe(new URL(url).pathname)

    const { headers } = await get(url)
    expect(headers).toMatchObject({ 'referrer-policy': 'no-referrer', 'cache-control': 'no-store' })
    expect(headers['content-security-policy']).toContain("default-src 'none'")
    expect(headers).not.toHaveProperty('set-cookie')
    expect(await api(url, 'now')).toEqual({})
    expect(existsSync(s.locations.state)).toBe(false)
  })
})

describe('the command', () => {
  test('hands the browser a private file, not the token, and removes it at the end', async () => {
    const s = scratch()
    for (const name of ['open', 'xdg-open'])
      s.write(`bin/${name}`, '#!/bin/sh\nprintf %s "$*" > "$HOME/opened"\n', 0o755)
    const { url, child } = await startDashboard(s, [], { env: { PATH: join(s.project, 'bin') } })
    const opened = () => readFileSync(join(s.home, 'opened'), 'utf8')
    await expect.poll(opened).toMatch(/^\/.*\.html$/)
    expect(readFileSync(opened(), 'utf8')).toContain(url)
    expect(statSync(opened()).mode & 0o777).toBe(0o600)

    child.kill('SIGINT')
    expect(await once(child, 'exit')).toEqual([0, null])
    expect(existsSync(opened())).toBe(false)
  })

  test('goes on when no browser opens', async () => {
    const s = scratch()
    const { url, child } = await startDashboard(s, [], { env: { PATH: s.project } })
    expect(String(await once(child.stderr, 'data'))).toContain('No browser opened')
    expect((await get(url)).status).toBe(200)
  })

  test('names a port that is taken or impossible', async () => {
    const s = scratch()
    const { port } = await startDashboard(s)
    const withPort = (value) => s.gaffer(['dashboard', '--no-open', '--port', String(value)])
    expect(await withPort(port)).toMatchObject({ status: 1, stderr: expect.stringContaining(`Port ${port} is in use`) })
    expect(await withPort(70_000)).toMatchObject({ status: 1, stderr: expect.stringContaining('from 0 to 65535') })
  })
})

describe('its data', () => {
  test('a search takes every word literally, in any case and alphabet', async () => {
    const s = scratch()
    writeJournal(s.locations, [
      { subject: 'cat ÉTÉ.md' },
      { subject: 'echo 100%', root: '/home/dev/other' },
      { subject: 'rm été.md', verdict: 'ask', line: 'Guard: Would lose work.' },
    ])
    const { url } = await startDashboard(s)
    const find = async (query) => subjects(await api(url, 'decisions', query))
    expect(await find({ text: 'Été' })).toEqual(['rm été.md', 'cat ÉTÉ.md'])
    expect(await find({ text: ' lose  rm ' })).toEqual(['rm été.md'])
    expect(await find({ text: '%' })).toEqual(['echo 100%'])
    expect(await find({ root: '/home/dev/other' })).toEqual(['echo 100%'])
    expect(await api(url, 'decisions', { text: 'été', verdict: 'ask' })).toMatchObject({
      counts: { allow: 1, ask: 1 },
      decisions: [{ subject: 'rm été.md', outcome: 'refused' }],
    })
  })

  test('a NUL, or half of an emoji, hides nothing and stops nothing', async () => {
    const s = scratch()
    writeJournal(s.locations, [
      { subject: `a${'😀'.repeat(3000)}` },
      { subject: 'echo \ud83d 😀' },
      { subject: 'ls\0; pwd' },
    ])
    const shown = ['ls\\u0000; pwd', 'echo \ufffd 😀', expect.stringContaining('😀\ufffd\n…')]
    expect(subjects(await api((await startDashboard(s)).url, 'decisions'))).toEqual(shown)
    expect(subjects({ decisions: await s.json('log') }).reverse()).toEqual(shown)
  })

  test('it follows a journal that grows, is trimmed, and begins anew', async () => {
    const s = scratch()
    const numbered = (name, length) => Array.from({ length }, (_, n) => ({ subject: `${name} ${n}` }))
    const { url } = await startDashboard(s)
    const total = async (text) => (await api(url, 'decisions', { text })).counts.allow

    writeJournal(s.locations, numbered('first', 4500))
    expect(await total('first')).toBe(4500)
    writeJournal(s.locations, numbered('second', 100), 150)
    expect([await total('first'), await total('second')]).toEqual([50, 100])
    for (const suffix of ['', '-wal', '-shm']) rmSync(join(s.locations.state, `journal.db${suffix}`), { force: true })
    writeJournal(s.locations, numbered('third', 4700))
    expect([await total('second'), await total('third')]).toEqual([0, 4700])
  })

  test('a prompt is saved only in a mode that prompts, and each decision falls in its step', async () => {
    const s = scratch()
    const earlier = Date.now() - 5 * HOUR
    writeJournal(
      s.locations,
      [
        { at: Date.now() - 48 * HOUR, ms: 900 },
        { at: earlier, ms: 1 },
        { ms: 2, mode: 'bypassPermissions' },
        { ms: 3, verdict: 'pass' },
        { ms: 40, verdict: 'deny' },
      ].map((entry) => ({ subject: 'ls', ...entry })),
    )
    const { total, steps } = await api((await startDashboard(s)).url, 'activity', { range: '24h' })
    expect(total).toEqual({ saved: 1, other: 2, stopped: 1, median_ms: 2, p95_ms: 40 })
    expect(steps.findLast(({ at }) => at <= earlier)).toMatchObject({ saved: 1, other: 0, median_ms: 1 })
  })
})
