import type { Kysely, RawBuilder, SelectQueryBuilder } from 'kysely'
import type { Hints } from './hints.ts'
import type { Searchable } from './migrations.ts'
import type { Row, Tables } from './schema.ts'

export type Db = Kysely<Tables>

/** All that differs between SQLite and PostgreSQL. The bus is written once, on this. */
export interface Store {
  db: Db
  hints: Hints
  /** Resolves once `run` has been committed. It may be run more than once, so it must touch nothing but `db`. */
  transaction<T>(run: (db: Db) => Promise<T>): Promise<T>
  /** Passes hints to other processes, if and when the transaction commits. */
  publish(transaction: Db, topics: string[]): Promise<void>
  /** Locks the rows that a query picks, and passes over those that others have locked. */
  skipLocked<D, T extends keyof D, O>(query: SelectQueryBuilder<D, T, O>): SelectQueryBuilder<D, T, O>
  /** The rows that hold all the query's words, of which none is syntax. `recency` is what to sort them by. */
  search<T extends Searchable>(table: T, query: string): RawBuilder<Row<T> & { recency: number }>
  close(): Promise<void>
}
