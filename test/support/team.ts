import { randomUUID } from 'node:crypto'
import { addAgent, addTeam, issueToken } from '../../src/crew/bus/admin.ts'
import type { Bus } from '../../src/crew/bus/bus.ts'
import { newSecret } from '../../src/crew/credentials.ts'
import { clientOf, type Identity, type Link } from '../../src/crew/link.ts'

/** A team of two agents, ann and bob, whose windows call through `link`. */
export async function createTeam(bus: Bus, link: Link = bus.call) {
  const name = `team-${randomUUID()}`
  const tokens = await bus.transact(async (work) => {
    await addTeam(work, name)
    const enlist = async (agent: string) => {
      await addAgent(work, name, agent)
      return issueToken(work, name, agent, 'console')
    }
    return { ann: await enlist('ann'), bob: await enlist('bob') }
  })
  const as = (identity: Identity) => clientOf((request, signal) => link(identity, request, signal))
  const agent = (who: string) => as({ credential: tokens[who as keyof typeof tokens].token })

  /** Opens the window `agent/window`. */
  async function open(address: string, more: { wake_from?: 'nobody' | 'own' | 'team'; project?: string } = {}) {
    const [who = '', window = ''] = address.split('/')
    const credential = newSecret('window')
    const enrolment = { key: window, name: window, host: 'claude', credential, ...more }
    const { epoch } = await agent(who)('register_window', enrolment)
    return Object.assign(as({ credential, epoch }), { address, credential, epoch })
  }

  return { name, tokens, as, agent, open }
}

export type Team = Awaited<ReturnType<typeof createTeam>>
export type TeamWindow = Awaited<ReturnType<Team['open']>>
