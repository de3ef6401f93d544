import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { noPostgres, startPostgres } from '../../../test/support/postgres.ts'
import { createTeam } from '../../../test/support/team.ts'
import { HOUR } from '../../core/units.ts'
import { Bus } from './bus.ts'
import { openPostgres } from './postgres.ts'

/** Relays to PostgreSQL. `silence` makes the listening connections drop all they get, as a forgetful router would. */
async function relayTo(url: string) {
  const [, database, folder] = url.match(/\/(\w+)\?host=(.*)/)
  const listeners = []
  const server = createServer((near) => {
    const far = connect(`${folder}/.s.PGSQL.5432`)
    near.once('data', (hello) => hello.includes('gaffer listener') && listeners.push(far))
    for (const socket of [near, far]) socket.on('error', () => {})
    near.pipe(far).pipe(near)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const silence = () => listeners.splice(0).map((far) => far.unpipe().resume()).length
  return { url: `postgresql://gaffer@127.0.0.1:${server.address().port}/${database}`, silence }
}

test.skipIf(noPostgres)(
  'a listening connection that dies in silence is replaced, and what it missed is found',
  async () => {
    const postgres = await startPostgres()
    onTestFinished(() => postgres.stop())
    const database = await postgres.createDatabase()
    const relay = await relayTo(database)
    const stores = [await openPostgres(database), await openPostgres(relay.url, { pingMs: 300, recheckMs: HOUR })]
    onTestFinished(async () => void (await Promise.all(stores.map((store) => store.close()))))
    const [posting, waiting] = stores.map((store) => new Bus(store))
    const team = await createTeam(posting)
    const [ann, bob] = [await team.open('ann/one'), await team.open('bob/one')]

    for (const isSilenced of [false, true]) {
      const { stamp } = await ann('follow_window', { timeout_seconds: 0 })
      const followed = waiting.call(ann, { operation: 'follow_window', args: { seen: stamp, timeout_seconds: 55 } })
      await ann('whoami', {})
      if (isSilenced) expect(relay.silence()).toBeGreaterThan(0)
      await bob('post_message', { to: 'ann/one', body: 'hello' })
      await expect.poll(() => Promise.race([followed, 'not yet'])).toMatchObject({ unread: isSilenced ? 2 : 1 })
    }
  },
)
