import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe } from 'vitest'
import { Bus } from '../../src/crew/bus/bus.ts'
import { openPostgres } from '../../src/crew/bus/postgres.ts'
import { openSqlite } from '../../src/crew/bus/sqlite.ts'
import type { Store } from '../../src/crew/bus/store.ts'
import { noPostgres, type Postgres, startPostgres } from './postgres.ts'
import { createTeam } from './team.ts'

/** Declares one suite twice. Each call of `newTeam` gives a team of its own, with a clock that it can move. */
export function onBothStores(suite: (newTeam: () => Promise<ClockedTeam>) => void) {
  const teamOn = (store: () => Store) => () => clockedTeam(store())

  describe('SQLite', () => {
    let folder: string
    let store: Store
    beforeAll(() => {
      folder = mkdtempSync(join(tmpdir(), 'gaffer-crew-'))
      store = openSqlite(join(folder, 'crew.db'))
    })
    afterAll(async () => {
      await store.close()
      rmSync(folder, { recursive: true })
    })
    suite(teamOn(() => store))
  })

  describe.skipIf(noPostgres)('PostgreSQL', () => {
    let postgres: Postgres
    let store: Store
    beforeAll(async () => {
      postgres = await startPostgres()
      store = await openPostgres(await postgres.createDatabase())
    })
    afterAll(async () => {
      await store?.close()
      await postgres.stop()
    })
    suite(teamOn(() => store))
  })
}

async function clockedTeam(store: Store) {
  let ahead = 0
  const bus = new Bus(store, () => Date.now() + ahead)
  const advance = (ms: number) => {
    ahead += ms
  }
  return { ...(await createTeam(bus)), bus, advance }
}

type ClockedTeam = Awaited<ReturnType<typeof clockedTeam>>
