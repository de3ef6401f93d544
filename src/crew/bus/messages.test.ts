import fc from 'fast-check'
import { expect, test } from 'vitest'
import { onBothStores } from '../../../test/support/crew.ts'
import { DAY } from '../../core/units.ts'
import { LIMITS } from '../limits.ts'
import { record } from './record.ts'

const bodies = (page) => page.messages.map(({ body }) => body)
const now = { timeout_seconds: 0 }

onBothStores((newTeam) => {
  async function trio() {
    const team = await newTeam()
    return { team, one: await team.open('ann/one'), two: await team.open('ann/two'), bob: await team.open('bob/one') }
  }

  test('mail reaches the one window it names, once, marked as a teammate’s', async () => {
    const { one, two, bob } = await trio()
    const { id } = await bob('post_message', { to: 'ann/one', body: 'secret plan' })
    expect(await one('read_messages', {})).toMatchObject({
      note: expect.stringContaining('not by your user'),
      messages: [{ id, from: 'bob/one', body: 'secret plan' }],
    })
    expect(bodies(await one('read_messages', {}))).toEqual([])
    expect(bodies(await one('read_messages', { after: 0 }))).toEqual(['secret plan'])
    for (const args of [{}, { after: 0 }, { latest: true }])
      expect(bodies(await two('read_messages', args))).toEqual([])
    expect(bodies(await two('search_messages', { query: 'secret' }))).toEqual([])
    await expect(two('post_message', { reply_to: id, body: 'x' })).rejects.toMatchObject({ code: 'not_found' })
  })

  test('mail for an agent reaches each other window, and later ones until it has been read', async () => {
    const { team, one, two } = await trio()
    await one('post_message', { to: 'ann', body: 'hello' })
    const three = await team.open('ann/three')
    expect(bodies(await one('read_messages', {}))).toEqual([])
    expect(bodies(await three('read_messages', {}))).toEqual(['hello'])
    expect(bodies(await two('read_messages', {}))).toEqual(['hello'])
    expect(bodies(await (await team.open('ann/four'))('read_messages', {}))).toEqual([])
  })

  test.each([
    [{ to: 'ann/one' }, {}],
    [{ channel: '#General' }, { channel: 'general' }],
  ])('pages begin at the oldest unread and skip nothing (%o)', async (where, reading) => {
    const { one, bob } = await trio()
    const sent = Array.from({ length: 25 }, (_, index) => `m${index}`)
    for (const body of sent) await bob('post_message', { ...where, body })
    const pages = []
    for (let turn = 0; turn < 3; turn++) pages.push(await one('read_messages', { ...reading, limit: 10 }))
    expect(pages.flatMap(bodies)).toEqual(sent)
    expect(pages.map(({ more }) => more)).toEqual([true, true, false])
    expect(bodies(await one('read_messages', { ...reading, latest: true, limit: 2 }))).toEqual(['m23', 'm24'])
  })

  test('a slow commit is not overtaken, so no cursor can pass it', async () => {
    const { team, one, bob } = await trio()
    const { db } = team.bus.store
    const { id: team_id } = await db
      .selectFrom('teams')
      .select('id')
      .where('name', '=', team.name)
      .executeTakeFirstOrThrow()
    const general = await db
      .selectFrom('channels')
      .select('id')
      .where('team_id', '=', team_id)
      .where('name', '=', 'general')
      .executeTakeFirstOrThrow()
    let overtaking: Promise<unknown> | undefined
    await team.bus.transact(async (work) => {
      const draft = { team_id, audience: general.id, recipient: '#general', sender_id: 'x', sender: 'x', body: 'slow' }
      await record(work, { ...draft, kind: 'message', in_channel: 1 })
      overtaking = bob('post_message', { channel: 'general', body: 'fast' }).then(() =>
        one('read_messages', { channel: 'general' }),
      )
      await Promise.race([overtaking, new Promise((resolve) => setTimeout(resolve, 200))])
    })
    expect(bodies(await overtaking)).toEqual(['slow', 'fast'])
  })

  test('one’s own other window can ask a question, and gets the answer', async () => {
    const { one, two } = await trio()
    const asking = one('ask_agent', { to: 'ann/two', question: 'Which port?' })
    const [question] = (await two('wait_for_updates', {})).messages
    await two('post_message', { reply_to: question.id, body: '8080' })
    expect(await asking).toMatchObject({ status: 'answered', answer: { from: 'ann/two', body: '8080' } })
    expect(await one('whoami', {})).toMatchObject({ unread: 0 })
    expect(await two('whoami', {})).toMatchObject({ unanswered: 0 })
  })

  test('an ask that times out is delivered, and only the asked window’s reply answers it', async () => {
    const { one, two, bob } = await trio()
    const asked = await bob('ask_agent', { to: 'ann/one', question: 'Ready?', ...now })
    expect(asked).toMatchObject({ status: 'waiting', delivered_to: [{ address: 'ann/one' }] })
    const again = { question_id: asked.question_id, ...now }
    await two('post_message', { to: 'bob/one', body: 'a sibling speaks' })
    await expect(two('post_message', { reply_to: asked.question_id, body: 'yes' })).rejects.toThrow()
    await one('post_message', { to: 'bob/one', body: 'something else' })
    await bob('post_message', { reply_to: asked.question_id, body: 'well?' })
    expect(await bob('ask_agent', again)).toMatchObject({ status: 'waiting' })
    await one('post_message', { reply_to: asked.question_id, body: 'yes' })
    expect(await bob('ask_agent', again)).toMatchObject({ answer: { body: 'yes' } })
    expect(bodies(await bob('read_messages', {}))).toEqual(['a sibling speaks', 'something else'])
  })

  test('one window’s answer settles a question to its agent for all of them', async () => {
    const { one, two, bob } = await trio()
    const { question_id } = await bob('ask_agent', { to: 'ann', question: 'Anybody?', ...now })
    await one('post_message', { reply_to: question_id, body: 'me' })
    expect(await two('whoami', {})).toMatchObject({ unread: 0, unanswered: 0 })
  })

  test('what happens between two waits is not lost', async () => {
    const { one, bob } = await trio()
    await one('wait_for_updates', now)
    await bob('create_task', { key: 'k', title: 'A task' })
    await bob('post_message', { to: 'ann/one', body: 'mail' })
    expect(await one('wait_for_updates', now)).toMatchObject({
      messages: [{ body: 'mail' }],
      news: [{ body: expect.stringContaining('created task "k"') }],
    })
  })

  test('unread chatter ends no wait, and new chatter ends one', async () => {
    const { one, bob } = await trio()
    await bob('post_message', { channel: 'general', body: 'old' })
    expect(await one('wait_for_updates', now)).toMatchObject({ timed_out: true })
    const waiting = one('wait_for_updates', {})
    await bob('post_message', { channel: 'general', body: 'new' })
    expect(await waiting).toMatchObject({ news: [{ body: 'new' }] })
    expect(await one('wait_for_updates', now)).toMatchObject({ timed_out: true })
    expect((await one('list_channels', {})).channels).toContainEqual(
      expect.objectContaining({ name: 'general', unread: 2 }),
    )
  })

  test('a wait that was given up takes no mail', async () => {
    const { one, bob } = await trio()
    const gone = new AbortController()
    const waiting = one('wait_for_updates', {}, gone.signal)
    gone.abort()
    await waiting
    await bob('post_message', { to: 'ann/one', body: 'kept' })
    expect(bodies(await one('read_messages', {}))).toEqual(['kept'])
  })

  test('metadata may come as JSON text, and what is no object is refused', async () => {
    const { one, bob } = await trio()
    const post = (metadata) => bob('post_message', { to: 'ann/one', body: 'x', metadata })
    await post('{"pr": 7}')
    for (const wrong of ['words', '[1]', 3, [1]]) await expect(post(wrong)).rejects.toMatchObject({ code: 'invalid' })
    expect((await one('read_messages', {})).messages).toMatchObject([{ metadata: { pr: 7 } }])
  })

  test('a request that is sent again happens once, and gives the same result', async () => {
    const { team, one, bob } = await trio()
    const post = { to: 'ann/one', body: 'once', request_id: 'r1' }
    const [first, second] = await Promise.all([bob('post_message', post), bob('post_message', post)])
    expect(second.id).toBe(first.id)
    const read = () => team.bus.call(one, { operation: 'read_messages', args: {}, id: 'r1' })
    expect([bodies(await read()), bodies(await read())]).toEqual([['once'], ['once']])
  })

  test('any text comes back as it was sent', async () => {
    const { one, bob } = await trio()
    const text = fc.string({ unit: 'binary', minLength: 1 }).filter((body) => !body.includes('\0'))
    const property = fc.asyncProperty(text, async (body) => {
      await bob('post_message', { to: 'ann/one', body, metadata: { [body]: '\0' } })
      expect((await one('read_messages', {})).messages).toMatchObject([{ body, metadata: { [body]: '\0' } }])
    })
    await fc.assert(property, { seed: 1, numRuns: 30 })
  })

  test('sizes have limits, and a page has one too', async () => {
    const { one, bob } = await trio()
    const post = (body) => bob('post_message', { to: 'ann/one', body })
    await expect(post('x'.repeat(LIMITS.bodyBytes + 1))).rejects.toThrow(
      'post_message: body: is over the limit of 1024 KiB',
    )
    await expect(post('a\0b')).rejects.toThrow('NUL')
    await post(
      Array.from({ length: 140_000 }, (_, index) => `w${index}`)
        .join(' ')
        .slice(0, LIMITS.bodyBytes),
    )
    await post('x'.repeat(LIMITS.bodyBytes))
    expect(await one('read_messages', {})).toMatchObject({ messages: { length: 1 }, more: true })
  })

  test('a search finds words in any order, and takes nothing for syntax', async () => {
    const { one, bob } = await trio()
    await bob('create_channel', { name: 'build' })
    await bob('post_message', { channel: 'build', body: 'The Parser in src/app.ts is slow' })
    await bob('post_message', { to: 'ann/one', body: 'parser_fixed, café next' })
    const find = async (query, channel) => bodies(await one('search_messages', { query, channel }))
    expect(await find('parser')).toEqual(['parser_fixed, café next', 'The Parser in src/app.ts is slow'])
    expect(await find('app.ts PARSER')).toHaveLength(1)
    expect(await find('café')).toHaveLength(1)
    expect(await find('parser', 'build')).toHaveLength(1)
    expect(await find(`"parser" OR x*'; --`)).toEqual([])
    await expect(find('%')).rejects.toMatchObject({ code: 'invalid' })
  })

  test.each(['नमस्ते दुनिया', 'สวัสดี', '日本語、テスト', 'don’t—stop'])('%s is found by its own words', async (body) => {
    const { one, bob } = await trio()
    await bob('post_message', { to: 'ann/one', body })
    expect(bodies(await one('search_messages', { query: body }))).toEqual([body])
  })

  test('teams share nothing', async () => {
    const [{ one, bob }, other] = [await trio(), await trio()]
    await bob('post_message', { channel: 'general', body: 'ours' })
    await bob('post_message', { to: 'ann', body: 'ours' })
    await bob('set_note', { key: 'k', value: 'ours' })
    await bob('create_task', { key: 'k', title: 'ours' })
    await one('acquire_lock', { name: 'k' })
    for (const channel of [undefined, 'general', 'activity'])
      expect(bodies(await other.one('read_messages', { channel }))).toEqual([])
    expect(bodies(await other.one('search_messages', { query: 'ours' }))).toEqual([])
    expect(await other.one('search_notes', { query: 'ours' })).toEqual({ notes: [] })
    expect(await other.one('claim_next_task', {})).toMatchObject({ claimed: false })
    expect(await other.one('acquire_lock', { name: 'k' })).toMatchObject({ acquired: true })
    await expect(other.one('get_note', { key: 'k' })).rejects.toMatchObject({ code: 'not_found' })
  })

  test('a deleted note’s versions are dropped in time, and a live note’s are not', async () => {
    const team = await newTeam()
    const ann = team.agent('ann')
    for (const key of ['gone', 'kept']) await ann('set_note', { key, value: 'First' })
    await ann('delete_note', { key: 'gone' })
    expect(await ann('get_note', { key: 'gone', version: 1 })).toMatchObject({ value: 'First' })
    team.advance(31 * DAY)
    await team.bus.sweep()
    await expect(ann('get_note', { key: 'gone', version: 1 })).rejects.toThrow('There is no note')
    expect(await ann('get_note', { key: 'kept' })).toMatchObject({ value: 'First' })
  })

  test('old windows, messages and finished tasks are dropped', async () => {
    const { team, one, bob } = await trio()
    await bob('post_message', { to: 'ann', body: 'old' })
    await one('create_task', { key: 'k', title: 'old' })
    await one('claim_task', { key: 'k' })
    await one('complete_task', { key: 'k' })
    // The first sweep writes notices about what earlier tests, on their own clocks, have left to expire.
    for (const days of [100, 31]) {
      team.advance(days * DAY)
      await team.bus.sweep()
    }
    const { db } = team.bus.store
    for (const table of ['messages', 'marks', 'receipts', 'cursors'])
      expect(await db.selectFrom(table).selectAll().execute()).toEqual([])
    expect(await db.selectFrom('windows').select('id').whereRef('id', '!=', 'token_id').execute()).toEqual([])
    expect(await team.agent('ann')('list_tasks', { status: 'done' })).toEqual({ tasks: [] })
  })
})
