import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from 'kysely'
import { type Database, openDatabase } from '../../store/database.ts'
import { LIMITS } from '../limits.ts'
import { sharingCommits } from './group-commit.ts'
import { Hints } from './hints.ts'
import { migrations, SEARCHED_COLUMNS, type Searchable } from './migrations.ts'
import type { Store } from './store.ts'

const KEPT_STATEMENTS = 400
/** A checkpoint waits for the disk. At SQLite's default there would be one every hundred messages. */
const CHECKPOINT_PAGES = 5000
/** As the index's tokenizer sees them. */
const WORDS = /[\p{L}\p{N}]+/gu

function searchable(table: Searchable): string {
  const index = `${table}_words`
  const text = SEARCHED_COLUMNS[table].map((column) => `new.${column}`).join(" || ' ' || ")
  const add = `INSERT INTO ${index} (rowid, text) VALUES (new.serial, substr(${text}, 1, ${LIMITS.searchedCharacters}))`
  const remove = `DELETE FROM ${index} WHERE rowid = old.serial`
  return `CREATE VIRTUAL TABLE ${index} USING fts5(
            text, content='', contentless_delete=1, detail=none, tokenize='unicode61 remove_diacritics 0'
          );
          CREATE TRIGGER ${table}_added AFTER INSERT ON ${table} BEGIN ${add}; END;
          CREATE TRIGGER ${table}_changed AFTER UPDATE ON ${table} BEGIN ${remove}; ${add}; END;
          CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table} BEGIN ${remove}; END`
}

/**
 * Kysely prepares each query anew, which costs libsql more than running it, and memory that is slow to return.
 * A query that was queued when the store closed must stop here: libsql aborts the process when asked about a closed one.
 */
function keepingStatements(database: Database): SqliteDatabase {
  const statements = new Map<string, SqliteStatement>()
  return {
    close: () => database.close(),
    get inTransaction() {
      return database.open && database.inTransaction
    },
    prepare(text) {
      if (!database.open) throw new Error("The crew's store is closed.")
      const known = statements.get(text)
      if (known) return known
      if (statements.size >= KEPT_STATEMENTS) statements.clear()
      const statement = database.prepare(text) as SqliteStatement
      // Asking libsql each time costs a tenth of a query.
      statements.set(text, Object.defineProperty(statement, 'reader', { value: statement.reader }))
      return statement
    },
  }
}

/** The store of one user's crew. Only the daemon opens it, so hints never leave the process. */
export function openSqlite(path: string, onSetAside?: (path: string) => void): Store {
  const scripts = migrations({ serial: 'INTEGER PRIMARY KEY', compact: 'WITHOUT ROWID', searchable })
  const file = openDatabase(path, scripts, onSetAside)
  file.exec(`PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}`)
  const database = keepingStatements(file)
  const db: Store['db'] = new Kysely({ dialect: new SqliteDialect({ database }) })
  const hints = new Hints()
  return {
    db,
    hints,
    transaction: sharingCommits(db),
    publish: async () => {},
    skipLocked: (query) => query,
    search(table, query) {
      const index = sql.table(`${table}_words`)
      const terms = (query.match(WORDS) ?? []).map((word) => `"${word}"`).join(' ')
      return sql`(select found.*, ${index}.rowid as recency from ${index}
                  cross join ${sql.table(table)} as found on found.serial = ${index}.rowid where ${index} match ${terms})`
    },
    async close() {
      await db.destroy()
      // Whoever still waits on this store would otherwise sit out its time.
      hints.sendToAll()
    },
  }
}
