import { expect, test } from 'vitest'
import { onBothStores } from '../../../test/support/crew.ts'
import { HOUR, MINUTE } from '../../core/units.ts'
import { newSecret } from '../credentials.ts'
import { LIMITS } from '../limits.ts'
import { listTokens, revokeToken } from './admin.ts'

const unauthorized = { code: 'unauthorized' }
const now = { timeout_seconds: 0 }

onBothStores((newTeam) => {
  async function pair(options = {}) {
    const team = await newTeam()
    const [one, two] = [await team.open('ann/one', options), await team.open('ann/two')]
    const post = (body = 'hello') => two('post_message', { to: 'ann/one', body })
    const wake = async (watcher = 'w') => (await one('take_wake', { watcher })).mail?.shown.map(({ body }) => body)
    await one('start_watch', { watcher: 'w', by: 'mod' })
    return { team, one, two, post, wake }
  }

  test('a live window can’t be registered again, and a window’s credential registers none', async () => {
    const { team, one } = await pair()
    await expect(team.open('ann/one')).rejects.toMatchObject({ code: 'conflict' })
    const enrolment = { host: 'claude', credential: newSecret('window') }
    await expect(one('register_window', { ...enrolment, key: 'k', name: 'k' })).rejects.toMatchObject({
      code: 'invalid',
    })
    await expect(one('resume_window', { ...enrolment, current: one.credential })).rejects.toMatchObject({
      code: 'invalid',
    })
    await expect(team.agent('bob')('resume_window', { ...enrolment, current: one.credential })).rejects.toMatchObject({
      code: 'not_found',
    })
  })

  test('a resume keeps the identity and the mail, and fences the old holder even in mid-wait', async () => {
    const { team, one, post } = await pair()
    await post()
    const { stamp } = await one('follow_window', now)
    const cutOff = expect(one('follow_window', { seen: stamp })).rejects.toMatchObject(unauthorized)
    const resume = { host: 'claude', current: one.credential, credential: newSecret('window') }
    for (const _lostReply of [1, 2])
      expect(await team.agent('ann')('resume_window', resume)).toEqual({ address: 'ann/one', epoch: 2 })
    await cutOff
    await expect(one('close_window', {})).rejects.toMatchObject(unauthorized)
    await expect(team.as({ credential: resume.credential, epoch: 1 })('heartbeat', {})).rejects.toMatchObject({
      code: 'fenced',
    })
    expect(await team.as({ credential: resume.credential, epoch: 2 })('whoami', {})).toMatchObject({ unread: 1 })
  })

  test('a renewal moves only the expiry, and leaves status and activity alone', async () => {
    const { team, one, two } = await pair()
    await one('heartbeat', { status: 'parsing' })
    await one('heartbeat', {})
    await one('report_turn', { state: 'working' })
    const { last_active } = await one('whoami', {})
    team.advance(23 * HOUR)
    await one('renew_window', {})
    const [window] = (await two('list_agents', {})).agents[0].windows
    expect(window).toMatchObject({ status: 'parsing', state: 'working', last_active, wake: { by: 'nothing' } })
    team.advance(2 * HOUR)
    expect(await one('whoami', {})).toMatchObject({ epoch: 1 })
    await expect(two('whoami', {})).rejects.toMatchObject(unauthorized)
  })

  test('revoking a token ends its windows, and only hashes are stored', async () => {
    const { team, one } = await pair()
    await one('acquire_lock', { name: 'db' })
    const stored = JSON.stringify(await team.bus.store.db.selectFrom('windows').selectAll().execute())
    for (const secret of [one.credential, team.tokens.ann.token]) expect(stored).not.toContain(secret)
    await team.bus.transact((work) => revokeToken(work, team.tokens.ann.id))
    await expect(one('whoami', {})).rejects.toMatchObject(unauthorized)
    await expect(team.open('ann/three')).rejects.toMatchObject(unauthorized)
    expect(await team.agent('bob')('list_locks', {})).toEqual({ locks: [] })
    expect(await team.bus.transact((work) => listTokens(work, team.name))).toMatchObject([
      { revoked: true },
      { revoked: false },
    ])
  })

  test('new mail wakes an idle window once, also after "read one, receive one"', async () => {
    const { one, post, wake } = await pair()
    await one('report_turn', { state: 'working', typed: true })
    await post('first')
    expect(await wake()).toBeUndefined()
    await one('report_turn', { state: 'idle' })
    expect(await wake()).toEqual(['first'])
    await one('report_turn', { state: 'idle' })
    expect(await wake()).toBeUndefined()
    await one('read_messages', {})
    await post('second')
    expect(await wake()).toEqual(['second'])
  })

  test('a takeover inherits what was announced, and voids the old watcher', async () => {
    const { one, post, wake } = await pair()
    await post('old')
    await wake()
    await one('start_watch', { watcher: 'next', by: 'hook' })
    await post('new')
    expect(await wake('w')).toBeUndefined()
    await one('end_watch', { watcher: 'w' })
    expect(await one('whoami', {})).toMatchObject({ wake: { by: 'hook' } })
    expect(await wake('next')).toEqual(['new'])
  })

  test('mail that the opening reported wakes nobody', async () => {
    const { one, post, wake } = await pair()
    await post('reported')
    const { through, mail } = await one('get_opening', {})
    await post('later')
    await one('mark_announced', { through })
    expect(mail).toMatchObject({ unread: 1 })
    expect(await wake()).toEqual(['later'])
  })

  test.each(['typing', 'an hour'])('a window takes 10 wakes, and more only after %s', async (relief) => {
    const { team, one, post, wake } = await pair()
    const woken = []
    for (let turn = 0; turn <= LIMITS.wakesPerHour; turn++) {
      await post(`m${turn}`)
      woken.push(await wake())
      // The wake's own prompt is no typing.
      if (woken.at(-1)) await one('report_turn', { state: 'working' })
      await one('report_turn', { state: 'idle' })
    }
    expect(woken.filter(Boolean)).toHaveLength(LIMITS.wakesPerHour)
    if (relief === 'typing') await one('report_turn', { state: 'working', typed: true })
    else team.advance(61 * MINUTE)
    await one('report_turn', { state: 'idle' })
    expect(await wake()).toEqual(['m10'])
  })

  test.each([
    ['own', false],
    ['team', true],
    ['nobody', false],
  ])('with wakes from %s, another person’s agent wakes it: %s', async (wake_from, wakes) => {
    const { team, wake } = await pair({ wake_from })
    const posted = await team.agent('bob')('post_message', { to: 'ann/one', body: 'hi' })
    expect(posted.delivered_to).toEqual([{ address: 'ann/one', wakes }])
    expect(await wake()).toEqual(wakes ? ['hi'] : undefined)
  })

  test('questions come up oldest first and once each, however much mail follows them', async () => {
    const { one, two, post } = await pair()
    const ids = []
    for (const question of ['older', 'newer'])
      ids.push((await two('ask_agent', { to: 'ann/one', question, ...now })).question_id)
    for (let turn = 0; turn < 60; turn++) await post()
    await one('read_messages', { limit: 200 })
    const waiting = async () => (await one('follow_window', now)).questions.map(({ body }) => body)
    expect(await waiting()).toEqual(['older', 'newer'])
    await one('mark_held', { question: ids[1] })
    expect(await waiting()).toEqual(['older'])
  })
})
