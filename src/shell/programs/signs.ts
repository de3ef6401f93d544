import type { Program } from './program.ts'

/** What gives away a destructive use of a program, or of a subcommand, that the table doesn't describe. */
export const SIGNS = {
  /** These count as a word, or as the first or last part of one: `delete-job`, `sites:delete`, `purgeQueue`. */
  verbs: `delete del destroy drop purge wipe erase nuke remove rm rmi rmr rb truncate terminate untag unsubscribe prune flush flushall flushdb
    reset forget expunge obliterate teardown deregister unregister undefine decommission unpublish yank revoke`,
  /** Whatever follows one of these is a name: `get-delete-status`, `create remove-banner`. */
  harmless: 'get list describe show view read search test check no create new add generate revision',
  /** The argument after one of these is prose. */
  prose: '-m --message --title --body --notes --reason --description --comment --prompt create add comment',
  options:
    '--delete --destroy --drop --purge --wipe --erase --remove --prune --truncate --delete-all --delete-destination --unregister --replace-all --overwrite-destination --accept-data-loss --force-reset --delete-unmatched-destination-objects',
  rehearsals: '--dry-run --dryrun --help',
  /** Programs that are worth finding among another's arguments, since that may be a wrapper. */
  wrapped: `rm git find dd shred mkfs* sh bash zsh sudo ssh rsync kubectl helm terraform tofu pulumi docker podman gaffer aws gcloud
    gsutil az gh psql mysql mongosh redis-cli dropdb rails rake prisma npx systemctl reboot shutdown`,
  /** The start of a statement that destroys data, as a regular expression. */
  statement: String.raw`(?:^|[;=\n])[ \t]{0,40}(?:drop\s+(?:table|database|schema|keyspace|index|view|user|role|collection|measurement|series|stage|warehouse|materialized|owned)\b|truncate\s+(?:table\s|[\w."]+\s*(?:;|$|cascade))|delete\s+from\s|alter\s+table\s+\S+\s+drop\s|match\s[^;]{0,200}\sdelete\s|update\s+delete\s|insert\s+overwrite\s|db\.[\w.]{0,80}drop\w*\(|flush_?(?:all|db)\s*$)`,
  /** Actions for inline code that matches a regular expression. */
  code: {
    '\\.(?:delete_all|destroy_all|drop_all|drop_?(?:database|collection|table)|flush(?:all|db)|delete_(?:bucket|table|stack|db_instance)|terminate_instances)\\b|\\.objects\\.delete\\(|\\.delete_?many\\(\\s*(?:\\{\\s*\\})?\\s*\\)|\\.all\\(\\)\\.delete\\(':
      'destroy',
    '\\b(?:execute\\w*|exec|query\\w*|run)\\(\\s*(?:text\\()?["\'`]+\\s*(?:drop\\s+\\w|truncate\\s|delete\\s+from\\s+[\\w."]+\\s*;?["\'`])':
      'destroy',
    '\\b(?:exec|eval|system)\\s*\\(?[^\\n;]{0,60}(?:b64decode|base64|atob|fromhex|urlopen|requests\\.get)':
      'run-download',
    '\\b(?:requests\\.\\w+|urlopen|fetch)\\([^\\n]{0,200}(?:os\\.environ|process\\.env)(?![.[\\w])': 'leak',
    '\\b(?:print|log|dumps|stringify)\\((?:dict\\()?(?:os\\.environ|process\\.env)\\)': 'environment',
    '\\bsocket\\b[\\s\\S]{0,400}(?:\\bdup2\\b|pty\\.spawn|/bin/(?:ba)?sh)': 'run-download',
    '\\bfork\\s+while\\b|\\b(?:while\\s*\\(?(?:true|1)\\)?|loop)\\s*[:{]\\s*(?:os\\.|pcntl_)?fork\\b': 'fork-bomb',
  } as Record<string, string>,
}

/** A program that is unknown, but for the uses that a regular expression finds in its arguments. */
export const unknownUnless = (pattern: string, actions = 'destroy'): Program => ({
  does: 'unknown',
  when: { [pattern]: actions },
})
