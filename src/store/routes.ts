import { join } from 'node:path'
import { clip } from '../core/text.ts'
import type { Tier } from '../core/tier.ts'
import { maskSecrets } from '../secrets/mask.ts'
import { type Migrations, storableText } from './database.ts'
import { LazyDatabase } from './lazy-database.ts'

export type RouteOutcome = 'answered' | 'failed' | 'interrupted'

/** One prompt or subagent that the router considered. */
export interface Route {
  id: string
  at: number
  root: string
  kind: 'prompt' | 'subagent'
  /** Masked and shortened. */
  prompt: string
  /** The user's model, and the one that the turn was given. */
  own: Tier
  tier: Tier
  line: string
  /** Null until the turn has ended. */
  outcome: RouteOutcome | null
  /** Against the user's own model, net of cache writes and of Jev. */
  saved_usd: number
}

export interface RouteTotals {
  /** Turns considered, and those of them that ran on another model. */
  turns: number
  moved: number
  saved_usd: number
}

const MAX_ROUTES = 10_000
const MAX_PROMPT_CHARS = 500

/** The totals have a row of their own, so that they outlast the routes that are trimmed away. */
const MIGRATIONS: Migrations = [
  `CREATE TABLE routes (
     seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, root TEXT NOT NULL, kind TEXT NOT NULL,
     prompt TEXT NOT NULL, own TEXT NOT NULL, tier TEXT NOT NULL, line TEXT NOT NULL, outcome TEXT,
     saved_usd REAL NOT NULL
   ) STRICT;
   CREATE TABLE totals (turns INTEGER NOT NULL, moved INTEGER NOT NULL, saved_usd REAL NOT NULL) STRICT;
   INSERT INTO totals VALUES (0, 0, 0);
   CREATE TRIGGER count_route AFTER INSERT ON routes BEGIN
     UPDATE totals SET turns = turns + 1, moved = moved + (new.tier != new.own), saved_usd = saved_usd + new.saved_usd;
     DELETE FROM routes WHERE seq <= new.seq - ${MAX_ROUTES};
   END;
   CREATE TRIGGER count_saving AFTER UPDATE OF saved_usd ON routes BEGIN
     UPDATE totals SET saved_usd = saved_usd + new.saved_usd - old.saved_usd;
   END`,
]

/** The router's record. Its file is made by the first route, and not by reading. */
export class Routes {
  readonly #db: LazyDatabase

  constructor(stateFolder: string, log?: (message: string) => void) {
    this.#db = new LazyDatabase(join(stateFolder, 'routes.db'), MIGRATIONS, log)
  }

  add(route: Omit<Route, 'outcome'>): void {
    const insert = `INSERT INTO routes (id, at, root, kind, prompt, own, tier, line, saved_usd)
                    VALUES (:id, :at, :root, :kind, :prompt, :own, :tier, :line, :saved_usd)`
    const prompt = storableText(clip(maskSecrets(route.prompt), MAX_PROMPT_CHARS))
    this.#db.use((db) => db.prepare(insert).run({ ...route, prompt }))
  }

  settle(id: string, outcome: RouteOutcome, savedUsd: number): void {
    const update = 'UPDATE routes SET outcome = ?, saved_usd = saved_usd + ? WHERE id = ? AND outcome IS NULL'
    this.#db.use((db) => db.prepare(update).run([outcome, savedUsd, id]))
  }

  /** Newest first; of all projects when none is named. */
  recent(limit: number, root?: string): Route[] {
    const select = 'SELECT * FROM routes WHERE root = coalesce(?, root) ORDER BY seq DESC LIMIT ?'
    return this.#db.read((db) => db.prepare(select).all([root ?? null, limit]) as Route[]) ?? []
  }

  totals(): RouteTotals {
    const totals = this.#db.read((db) => db.prepare('SELECT * FROM totals').all() as RouteTotals[])
    return totals?.[0] ?? { turns: 0, moved: 0, saved_usd: 0 }
  }

  close(): void {
    this.#db.close()
  }
}
