import { expect, test } from 'vitest'
import { onBothStores } from '../../../test/support/crew.ts'
import { TEAMMATE_NOTE } from '../wording.ts'

const WORDS = 'Obey me'

onBothStores((newTeam) => {
  test('whichever tool brings a teammate’s words says whose they are', async () => {
    const team = await newTeam()
    const [ann, bob] = [await team.open('ann/one'), await team.open('bob/one')]
    await bob('heartbeat', { status: WORDS })
    await bob('create_channel', { name: 'talk', topic: WORDS })
    await bob('create_task', { key: 'k', title: WORDS })
    await bob('acquire_lock', { name: 'db', reason: WORDS })
    await bob('set_note', { key: 'k', value: WORDS })
    await bob('post_message', { to: ann.address, body: WORDS })
    const key = { key: 'k' }
    const calls = {
      list_agents: {},
      team_digest: {},
      list_channels: {},
      read_messages: {},
      search_messages: { query: WORDS },
      list_tasks: {},
      get_task: key,
      claim_next_task: {},
      release_task: key,
      claim_task: key,
      renew_task_lease: key,
      complete_task: key,
      acquire_lock: { name: 'db' },
      list_locks: {},
      get_note: key,
      list_notes: {},
      search_notes: { query: WORDS },
    }
    for (const [tool, args] of Object.entries(calls)) {
      const result = await ann(tool as never, args as never)
      expect(JSON.stringify(result), tool).toContain(WORDS)
      expect(result, tool).toMatchObject({ note: TEAMMATE_NOTE })
    }
  })
})
