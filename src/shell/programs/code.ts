import { anyOf } from './program.ts'
import { STATEMENT } from './signs.ts'

const RESOURCES =
  anyOf(`bucket object blob container table item stack db_?instance db_?cluster cluster database dataset collection index
  queue topic user customer repo function secret volume snapshot instance namespace\\w* by_?query`)

/** Calls of database libraries and of services' own. `delete` alone is left out, since every map has one. */
const DESTROYING_CALLS = anyOf(String.raw`
  \.(?:delete_all|destroy_all|update_all|drop_?all\w*|drop_?(?:database|collection|table|schema|index)\w*|flush_?(?:all|db)|truncate_?(?:tables?|all)|terminate_?instances)\b
  \.(?:delete|purge)_?${RESOURCES}s?\(
  \bDelete${RESOURCES}s?Command\b
  \.(?:objects|query|indices|object_versions|repos|customers|subscriptions|buckets|instances)\.del(?:ete)?\(
  \.delete_?many\(\s*(?:\{\s*(?:where\s*:\s*\{\s*\}\s*)?\})?\s*\)
  \.(?:all|filter|exclude|query|Bucket|Table|get_\w+|bucket|blob|collection|doc|ref)\([^()]{0,200}\)\.(?:delete|remove)\(\s*(?:force=True)?\)
  (?:\.|::|->)(?:truncate|drop|purge|prune)\(\s*\)(?<!\b(?:f|fh|fp|file)\.truncate\(\))
  \b(?:Schema::drop|Repo\.delete_all|DatabaseCleaner\.clean|Tasks\.drop|Sidekiq::\w+\.(?:new|all)\b[^\n]{0,40}clear)
  \.(?:sync|destroy)\(\s*\{\s*(?:force|truncate)\s*:\s*true
  \.(?:each|find_each|map)\(&:(?:destroy|delete)
  \b(?:knex|db)\(['"]\w+['"]\)\.(?:del|delete)\(
  \bcall_command\(\s*['"](?:flush|reset_db)
  \b(?:requests|httpx|axios|stripe\.\w+)\.del(?:ete)?\(\s*(?!f?['"\x60]http://(?:localhost|127\.))
  https://[^\n]{0,200}\bmethod['"]?\s*[:=]\s*['"]DELETE
  \bFile\.rm_rf\b
  ->(?:forceD|d)elete\(\s*\)
  \.from\([^()]{0,80}\)\.delete\(
  \.write_(?:text|bytes)\(\s*b?(?:''|"")\s*\)(?<!__init__[^\n]{0,40})
  \n(?:flush_?all|flushdb)\b
  \(delete-(?:directory|file)\s \bcall\sdelete\( \bfile\sdelete\s (?:^|\n)(?:%|,|1,\$)d(?:\||\n)
  \bFinder"[^\n]{0,40}\b(?:delete|empty)\b`)

const RUNS_SQL = String.raw`\b(?:execute\w*|exec\w*|query\w*|run|raw|sql|statement|prepare|unsafe)\(?\s*(?:text\()?f?["'\x60]+\s*`

/** Actions for inline code that matches a regular expression. */
export const CODE_SIGNS: Record<string, string> = {
  [DESTROYING_CALLS]: 'destroy',
  [String.raw`${RUNS_SQL}(?!delete\s[^"'\x60]{0,80}\swhere\s)${STATEMENT}`]: 'destroy',
  '\\b(?:exec|eval|system)\\s*\\(?[^\\n;]{0,60}(?:b64decode|base64|atob|fromhex|urlopen|requests\\.get)':
    'run-download',
  '\\b(?:requests\\.\\w+|urlopen|fetch)\\([^\\n]{0,200}(?:os\\.environ|process\\.env)(?![.[\\w])': 'leak',
  '\\b(?:print|log|dumps|stringify)\\((?:dict\\()?(?:os\\.environ|process\\.env)\\)': 'environment',
  '\\bsocket\\b[\\s\\S]{0,400}(?:\\bdup2\\b|pty\\.spawn|/bin/(?:ba)?sh)': 'run-download',
  '\\bfork\\s+while\\b|\\b(?:while\\s*\\(?(?:true|1)\\)?|loop)\\s*[:{]\\s*(?:os\\.|pcntl_)?fork\\b': 'fork-bomb',
}
