import type { Db, Store } from './store.ts'

/** Bounds how long one commit keeps the daemon from its other callers. */
const MAX_GROUP = 16

interface Job {
  run(db: Db): Promise<unknown>
  resolve(result: unknown): void
  reject(error: unknown): void
}

/** A commit is most of a write's cost in SQLite, so writes that arrive together share one. None waits for company. */
export function sharingCommits(db: Db): Store['transaction'] {
  const waiting: Job[] = []

  async function commit(jobs: Job[]): Promise<void> {
    try {
      const results: unknown[] = []
      await db.transaction().execute(async (transaction) => {
        for (const job of jobs) results.push(await job.run(transaction))
      })
      for (const [index, job] of jobs.entries()) job.resolve(results[index])
    } catch (error) {
      // One failure has undone them all, so each is tried alone.
      if (jobs.length > 1) for (const job of jobs) await commit([job])
      else jobs[0]?.reject(error)
    }
  }

  function commitWaiting(): void {
    void commit(waiting.splice(0, MAX_GROUP))
    if (waiting.length > 0) setImmediate(commitWaiting)
  }

  return <T>(run: (db: Db) => Promise<T>) =>
    new Promise<T>((resolve, reject) => {
      if (waiting.push({ run, resolve, reject }) === 1) setImmediate(commitWaiting)
    })
}
