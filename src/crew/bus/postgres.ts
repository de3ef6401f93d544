import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, sql } from 'kysely'
import pg from 'pg'
import { messageOf } from '../../core/text.ts'
import { SECOND } from '../../core/units.ts'
import { LIMITS } from '../limits.ts'
import { Hints } from './hints.ts'
import { HINT_CHANNEL, listen } from './listen.ts'
import { migrations, SEARCHED_COLUMNS, type Searchable } from './migrations.ts'
import type { Db, Store } from './store.ts'

const POOL_SIZE = 10
const KEPT_STATEMENTS = 400
const PATIENCE_MS = 10 * SECOND
const RECHECK_MS = 5 * SECOND
const DEADLOCK = '40P01'
const ATTEMPTS = 3

export interface PostgresOptions {
  log?(message: string): void
  /** How often the listening connection is tested. */
  pingMs?: number
  /** How often a waiter looks without a hint. */
  recheckMs?: number
}

/** Punctuation separates words, as it does in SQLite; PostgreSQL alone would keep `src/app.ts` whole. */
const PUNCTUATION_TO_SPACE = "'[[:punct:]]', ' ', 'g'"

function wordsOf(table: Searchable): string {
  const text = `left(${SEARCHED_COLUMNS[table].join(" || ' ' || ")}, ${LIMITS.searchedCharacters})`
  return `to_tsvector('simple', regexp_replace(${text}, ${PUNCTUATION_TO_SPACE}))`
}

const SCRIPTS = migrations({
  serial: 'BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY',
  compact: '',
  searchable: (table) => `CREATE INDEX ${table}_words ON ${table} USING gin (${wordsOf(table)})`,
})

async function migrate(db: Db): Promise<void> {
  // Replicas start together; the lock lets one of them do the work.
  await sql`select pg_advisory_xact_lock(hashtext('gaffer_migrations'))`.execute(db)
  await sql`create table if not exists gaffer_migrations (version integer primary key)`.execute(db)
  const applied = (await sql`select version from gaffer_migrations`.execute(db)).rows.length
  if (applied > SCRIPTS.length) throw new Error('It was written by a newer Gaffer. Upgrade to open it.')
  for (const [index, script] of SCRIPTS.entries()) {
    if (index < applied) continue
    await sql.raw(script).execute(db)
    await sql`insert into gaffer_migrations values (${index + 1})`.execute(db)
  }
}

/** A named statement is parsed and planned once for each connection, which is most of a small query's cost. */
function namingStatements(pool: pg.Pool): PostgresPool {
  const names = new Map<string, string>()
  function nameOf(text: string): string | undefined {
    if (!names.has(text) && names.size < KEPT_STATEMENTS) names.set(text, `gaffer_${names.size}`)
    return names.get(text)
  }
  return {
    end: () => pool.end(),
    async connect() {
      const client = await pool.connect()
      // A script of several statements, which has no values, can't be prepared.
      const query = (text: string, values: unknown[]): Promise<pg.QueryResult> =>
        client.query({ text, values, name: values.length > 0 ? nameOf(text) : undefined })
      return { query, release: client.release } as unknown as PostgresPoolClient
    },
  }
}

async function outlastingDeadlocks<T>(db: Db, run: (db: Db) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.transaction().execute(run)
    } catch (error) {
      if ((error as pg.DatabaseError).code !== DEADLOCK || attempt === ATTEMPTS) throw error
    }
  }
}

/** The store of any number of teams, shared by any number of servers. */
export async function openPostgres(url: string, options: PostgresOptions = {}): Promise<Store> {
  const types = new pg.TypeOverrides()
  types.setTypeParser(pg.types.builtins.INT8, Number)
  const connection: pg.ClientConfig = {
    connectionString: url,
    application_name: 'gaffer',
    types,
    keepAlive: true,
    connectionTimeoutMillis: PATIENCE_MS,
    query_timeout: PATIENCE_MS,
    // A replica that freezes in mid-transaction must not hold its team's row for ever.
    idle_in_transaction_session_timeout: PATIENCE_MS,
  }
  const pool = new pg.Pool({ ...connection, max: POOL_SIZE })
  // A broken connection fails its next query, which is where it is dealt with.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  const db: Db = new Kysely({ dialect: new PostgresDialect({ pool: namingStatements(pool) }) })
  try {
    await db.transaction().execute(migrate)
  } catch (error) {
    await db.destroy()
    throw new Error(`Can't open the database: ${messageOf(error) || (error as NodeJS.ErrnoException).code}`)
  }

  const hints = new Hints(options.recheckMs ?? RECHECK_MS)
  const stopListening = listen(connection, hints, options)
  return {
    db,
    hints,
    transaction: (run) => outlastingDeadlocks(db, run),
    async publish(transaction, topics) {
      await sql`select pg_notify(${HINT_CHANNEL}, topic) from unnest(${topics}::text[]) as topic`.execute(transaction)
    },
    skipLocked: (query) => query.forUpdate().skipLocked(),
    // What a word is depends on the database's locale, so the query is split there too, as the text was.
    search: (table, query) =>
      sql`(select *, serial as recency from ${sql.table(table)}
           where ${sql.raw(wordsOf(table))} @@ plainto_tsquery('simple', regexp_replace(${query}, ${sql.raw(PUNCTUATION_TO_SPACE)})))`,
    async close() {
      await stopListening()
      await db.destroy()
    },
  }
}
