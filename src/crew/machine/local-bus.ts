import { existsSync, rmSync } from 'node:fs'
import type { Runtime } from '../../runtime/feature.ts'
import { isCorruption, setAside } from '../../store/database.ts'
import { provideLocalToken } from '../bus/admin.ts'
import { Bus } from '../bus/bus.ts'
import { openSqlite } from '../bus/sqlite.ts'
import { CrewError } from '../errors.ts'
import { databasePath } from './binding.ts'
import type { Connection } from './connection.ts'
import { localAgentName } from './names.ts'

/** The bus in this process. A store that is deleted or turns out corrupt is given up, so that a new one can begin. */
export async function openLocalBus(
  { locations, log }: Runtime,
  onLost: () => void,
): Promise<Omit<Connection, 'asAgent'>> {
  const path = databasePath(locations)
  const corrupt = (aside: string): string => `The crew's store was corrupt. It is kept as ${aside}.`
  const bus = new Bus(openSqlite(path, (aside) => log(corrupt(aside))))
  let loss: CrewError | undefined

  function giveUp(why: string): CrewError {
    log(why)
    onLost()
    return new CrewError('unavailable', `${why} A new one is begun, with no mail, tasks or locks. Try again.`)
  }

  async function guarded<T>(use: () => Promise<T>): Promise<T> {
    // SQLite would go on writing to the nameless file, and all that it acknowledged would end with the daemon.
    if (!loss && !existsSync(path)) {
      for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true })
      loss = giveUp("The crew's store was deleted.")
    }
    if (loss) throw loss
    try {
      return await use()
    } catch (error) {
      if (isCorruption(error)) loss ??= giveUp(corrupt(setAside(path)))
      throw loss ?? error
    }
  }

  try {
    return {
      token: await guarded(() => bus.transact((work) => provideLocalToken(work, localAgentName()))),
      link: (identity, request, signal) => guarded(() => bus.call(identity, request, signal)),
      sweep: () => guarded(() => bus.sweep()),
      close: () => bus.store.close(),
    }
  } catch (error) {
    await bus.store.close()
    throw error
  }
}
