import { createInterface } from 'node:readline'
import { expect, test } from 'vitest'
import { TOOLS } from '../../src/crew/tools/catalog.ts'
import { CrewWindow, openProxy } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'
import { CLI } from '../support/scratch.ts'

test('the official client lists every tool, and two proxies talk', async () => {
  const s = scratch()
  const [one, two] = await Promise.all([openProxy(s), openProxy(s)])
  expect((await one.client.listTools()).tools.map(({ name }) => name)).toEqual(Object.keys(TOOLS))
  const asking = one.tool('ask_agent', { to: (await two.tool('whoami')).address, question: 'Ready?' })
  const [question] = (await two.tool('wait_for_updates')).messages
  await two.tool('post_message', { reply_to: question.id, body: 'Yes.' })
  expect(await asking).toMatchObject({ answer: { body: 'Yes.' } })
  await expect(one.tool('claim_task', {})).rejects.toThrow('claim_task: key: Invalid input')
  await expect(one.tool('close_window')).rejects.toThrow('There is no tool named "close_window"')
})

test('it survives a request that comes before initialize', async () => {
  const child = scratch().spawn(process.execPath, [CLI, 'mcp'])
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  const send = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`)
    return JSON.parse((await lines.next()).value)
  }
  expect(await send('server/discover', {})).toMatchObject({ error: { code: -32601 } })
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'codex', version: '1' } }
  expect(await send('initialize', hello)).toMatchObject({ result: { serverInfo: { name: 'gaffer' } } })
})

test('each conversation that a host names is a window of its own, and the one that its hooks know', async () => {
  const s = scratch()
  await s.startDaemon()
  const hooked = await CrewWindow.open(s, { host: 'codex' })
  const proxy = await openProxy(s)
  expect(await proxy.tool('whoami', {}, { threadId: hooked.id })).toMatchObject({ address: hooked.address, epoch: 1 })
  for (const chat of ['a', 'b']) await proxy.tool('whoami', {}, { 'antigravity.google/conversation_id': chat })
  const hosts = async () => (await hooked.tool('team_digest')).windows.map(({ host }) => host).sort()
  expect(await hosts()).toEqual(['antigravity', 'antigravity', 'codex'])
  await proxy.client.close()
  await expect.poll(hosts).toEqual(['codex'])
})

test('under Claude Code it speaks for its parent’s conversation, and elsewhere an exported id means nothing', async () => {
  const s = scratch()
  await s.startDaemon()
  const parent = await CrewWindow.open(s, { pid: process.pid })
  const claudes = await openProxy(s, { name: 'claude-code', env: { CLAUDE_CODE_SESSION_ID: 'before-clear' } })
  expect((await claudes.tool('whoami')).address).toBe(parent.address)
  const other = await openProxy(s, { env: { CLAUDE_CODE_SESSION_ID: parent.id } })
  expect((await other.tool('whoami')).address).not.toBe(parent.address)
})

test('a successor resumes the window; the old proxy is fenced, and its exit harms nothing', async () => {
  const s = scratch()
  const open = () => openProxy(s, { args: ['--binding', 'chat'] })
  const old = await open()
  const { address } = await old.tool('whoami')
  await old.tool('acquire_lock', { name: 'db' })
  const [next] = await Promise.all([
    open(),
    s.gaffer(['crew', 'hook', '--binding', 'chat', '--event', 'session_start']),
  ])
  expect(await next.tool('whoami')).toMatchObject({ address, epoch: 2 })
  await expect(old.tool('whoami')).rejects.toMatchObject({ code: 'fenced' })
  await old.client.close()
  expect(await next.tool('whoami')).toMatchObject({ address, epoch: 2, locks: [{ name: 'db' }] })
})

test('a proxy that is killed frees its locks, and a cancelled wait takes no mail', async () => {
  const s = scratch()
  const [one, two] = await Promise.all([openProxy(s), openProxy(s)])
  const { address } = await two.tool('whoami')
  await expect(two.client.callTool({ name: 'wait_for_updates' }, undefined, { timeout: 200 })).rejects.toThrow(
    'timed out',
  )
  await two.tool('whoami')
  await one.tool('post_message', { to: address, body: 'Kept' })
  expect(await two.tool('whoami')).toMatchObject({ unread: 1 })
  await one.tool('acquire_lock', { name: 'db' })
  process.kill(one.pid, 'SIGKILL')
  await expect.poll(() => two.tool('acquire_lock', { name: 'db' })).toMatchObject({ acquired: true })
})
