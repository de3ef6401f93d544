import { anyOf, type Family, type Program } from './program.ts'
import { DESTRUCTIVE_NAME } from './signs.ts'

/** Tools that take a schema up or down. */
const MIGRATOR: Program = {
  does: 'change',
  verbs: {
    'status info current history heads validate version migrate:status migration:show': 'query',
    'drop drop-all dropAll clean reset down downgrade rollback rollback* redo undo revert fresh refresh down-to *:drop *:down *:fresh *:rollback *:revert *:undo *:undo:all *:reset':
      'destroy',
    'up upgrade migrate apply create new revision stamp force': 'change',
  },
}

const DESTRUCTIVE_FILE = { [DESTRUCTIVE_NAME]: 'destroy' }

export const DATABASES: Family = {
  psql: {
    when: DESTRUCTIVE_FILE,
    special: 'database',
    strict: true,
    operands: 'maybe-url',
    switches: '-t -A -q -x -X -w -a -e -H -1 --csv --tuples-only --no-align --quiet --no-psqlrc --expanded',
    values: {
      '-c --command': 'sql',
      '-h --host': 'host',
      '-d --dbname': 'maybe-url',
      '-U --username -p --port -F': 'text',
      '-o --output -L': 'write',
      '-f --file': 'change',
      '-v --set -P': 'runs',
    },
    flags: { '-l --list': 'query' },
  },
  'mysql mariadb': {
    when: DESTRUCTIVE_FILE,
    special: 'database',
    strict: true,
    joined: '-p --password',
    switches: '-N -B -s -t -E -v --batch --silent --table --skip-column-names',
    values: { '-e --execute': 'sql', '-h --host': 'host', '-u --user -P --port -D --database': 'text' },
  },
  'sqlite3 duckdb': {
    special: 'database',
    strict: true,
    longOptions: true,
    operands: 'read sql',
    switches: '-header -noheader -column -csv -json -line -list -table -box -markdown -readonly -batch -bail',
    values: { '-cmd -c -s': 'sql', '-separator -nullvalue': 'text' },
  },
  'sqlcmd clickhouse-client cqlsh sqlplus': {
    when: DESTRUCTIVE_FILE,
    does: 'change',
    special: 'database',
    values: { '-Q -q --query -e': 'sql' },
  },
  'redis-cli valkey-cli': {
    strict: true,
    switches: '--raw --no-raw --scan',
    values: { '-h -u': 'host', '-p -n --pattern': 'text', '-a --pass --user': 'private' },
    does: 'change',
    verbAt: 0,
    verbs: {
      'ping info dbsize get mget keys scan type ttl exists hget hgetall hkeys llen lrange smembers scard zrange xlen':
        'query',
      'flushall flushdb shutdown swapdb unlink xtrim ltrim xdel hdel zremrangeby* *.drop* *.del *.delete': 'destroy',
    },
    when: {
      ' (?:del|unlink) .*[\\ufdd0-\\ufdd3]| eval .*flush(?:all|db)| eval .*call\\W+(?:del|unlink)\\b| cluster (?:reset|forget|flushslots|del-node)| (?:script|function) flush| acl deluser| xgroup destroy':
        'destroy',
      ' config set (?:dir|dbfilename|requirepass|maxmemory \\d{1,4}$)| debug (?:segfault|crash|sleep|reload)| client (?:kill|pause)| (?:replica|slave)of ':
        'outage',
    },
  },
  'mongosh mongo': { when: DESTRUCTIVE_FILE, does: 'change', special: 'database', values: { '--eval': 'sql' } },
  pg_isready: { values: { '-h --host': 'host' } },
  'pg_dump pg_dumpall mysqldump mongodump': { does: 'private', values: { '-f --file --result-file': 'write' } },
  'pg_restore mongorestore mongoimport': { does: 'change', flags: { '-c --clean --drop': 'destroy' } },
  mysqlimport: { does: 'change', flags: { '-d --delete': 'destroy' } },
  'createdb createuser': 'change',
  pgbench: { does: 'change', flags: { '-i --initialize': 'destroy' } },
  pg_ctl: { does: 'change', when: { ' (?:-m ?|--mode=)i|^ kill': 'outage' } },
  'dropdb dropuser pg_dropcluster pg_resetwal': 'destroy',
  'mysqladmin mariadb-admin': { does: 'change', when: { ' shutdown\\b': 'outage' } },
  'alembic flyway liquibase goose dbmate migrate atlas diesel sqlx sqitch sql-migrate aerich': MIGRATOR,
  supabase: {
    does: 'change',
    verbs: {
      'list diff lint': 'query',
      'status api-keys': 'private',
      'reset delete down': 'destroy',
      'push new up deploy set': 'change',
    },
    flags: { '--no-backup': 'destroy' },
  },
}

/** These come from npm, so `npx` may run them. */
export const NODE_MIGRATORS: Family = {
  prisma: {
    values: { '--schema': 'handed' },
    flags: { '--force-reset --accept-data-loss': 'destroy' },
    commands: {
      generate: 'build',
      validate: 'lint',
      format: 'format',
      version: 'look',
      migrate: { commands: { status: 'query', reset: 'destroy' }, otherwise: 'change' },
    },
    otherwise: { does: 'change', special: 'database' },
  },
  'drizzle-kit': {
    commands: { generate: 'build', check: 'lint', drop: 'destroy' },
    otherwise: { does: 'change', flags: { '--force': 'destroy' } },
  },
  'knex sequelize sequelize-cli typeorm mikro-orm node-pg-migrate db-migrate kysely': MIGRATOR,
}

/** What makes a query destructive, and what it may hold and still only read. */
export const QUERIES = {
  /** This is matched with the query's strings and comments taken out. */
  destroying: anyOf(String.raw`
    \b(?:drop\s+\w|truncate\s+\w|delete\s+(?:[\w.,]+\s+){0,4}from\b|delete\s+where\b|detach\s+(?:delete|partition)\b)
    \b(?:reset\s+(?:master|slave|replica|binary)|purge\s+(?:binary|master|recyclebin)|revoke\s+(?:all|connect)|then\s+delete|set\s+offline|flush_?(?:all|db))\b
    \b(?:insert\s+overwrite|replace\s+table|restore\s+database|discard\s+tablespace|clear\s+column)\b
    (?:^|[;\n])[^\S\n]{0,40}(?:shutdown\b|delete\s+\w+\s*(?:;|$)|\.restore\s)
    \b(?:retain\s+0\s+hours|modify\s+ttl|pg_drop_replication_slot|drop_chunks|lo_unlink)\b
    \.(?:drop\w*|delete(?:Many|One)|findOneAndDelete|remove|shutdownServer)\s*\(
    \$out\s*:
    \.updateMany\(\s*\{\s*\}
    \b(?:drop\w*|shutdown|deleteMany)\s*:\s*[1_{]
    \bpg_terminate_backend\(\s*pid\b`),
  destructiveFile: DESTRUCTIVE_NAME,
  /** A statement that is built as a string, to be run next. */
  destroyingInQuotes: String.raw`\b(?:execute|exec|format|concat|select|sp_msforeachtable)[\s(]{1,9}(?:immediate\s)?N?['"](?:drop|truncate|delete\sfrom)\s`,
  functions: `select from where and or not in on as by when then else join using exists any all over filter values with union having distinct
    between like is table count sum avg min max total abs round floor ceil length lower upper trim substr substring replace concat coalesce
    ifnull nullif iif if cast typeof hex instr left right split_part position now date time datetime strftime julianday unixepoch date_trunc
    extract to_char age interval group_concat string_agg array_agg array_length unnest json_extract json_each json_array_length json_agg
    jsonb_pretty jsonb_array_length row_number rank dense_rank lag lead version database current_database numeric decimal varchar printf
    pg_size_pretty pg_database_size pg_relation_size pg_total_relation_size pragma_table_info`,
  /** A client's own commands, as regular expressions. */
  commands: [
    '\\.(?:tables|schema|fullschema|indexes|indices|databases|dbinfo|headers?|mode|width|dump|quit|exit)(?: [\\w %-]*)?',
    '\\\\(?:d[a-z]{0,2}\\+?|l\\+?|x|q|conninfo|timing)(?: [\\w.* ]*)?',
    'pragma\\s+(?:(?:table_x?info|index_(?:list|info)|foreign_key_list)\\s*\\([\\w ]*\\)|table_list|database_list|integrity_check|quick_check|user_version|journal_mode|page_count|foreign_keys)',
  ],
}
