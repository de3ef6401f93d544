import { anyOf, type Program } from './program.ts'

/** What holds data, or what others depend on. */
const STORE = `${anyOf(`db database data dataset datastore table schema collection keyspace index indice indexe queue topic stream message backlog job
  dlq bucket blob object volume disk drive partition pool snapshot backup zone record user account tenant customer order session
  cluster namespace registry repo repositorie repository vault secret key history storage store state mailbox trash everything`)}s?`

/** What is running, and serves others. */
const SERVICE = `${anyOf(`instance server vm vps machine droplet node nodegroup nodepool cluster environment workspace workflow pipeline rollout
  application site subscription function database postgres disk volume`)}s?`
const GRAVE = anyOf('destroy drop purge wipe erase nuke truncate obliterate teardown deprovision decommission')
const REMOVING = anyOf('delete del remove rm reset flush prune terminate revoke')
/** These are everyday words, so they count only beside a store, or with emphasis. */
const EMPTYING =
  anyOf(`clear empty clean cleanup gc invalidate reclaim strip thin restore revert undo reinitialize recreate reimage overwrite discard
  expire evict shrink trim zap scrub squash fresh`)
/** These count only when they are aimed at production, or at everything. */
const HALTING =
  anyOf(`stop kill halt down shutdown poweroff disable deactivate suspend pause cancel abort drain detach unlink unbind
  unassign disconnect unset rotate rebuild archive retire abandon leave close hibernate ban kick logout failover`)

/** These count beside something that serves others. */
const INTERRUPTING = anyOf(
  'kill disable deactivate suspend abort drain detach rebuild recreate reinstall reimage abandon hibernate power-?off',
)

const START = '[ :_.=-]'
const END = '(?=[ :_-]|$)'
const EMPHASIS = ' (?:--?(?:all|force|yes|y|confirm|hard|permanent(?:ly)?|no-?input|no-confirm)|all)(?:[ =](?!false)|$)'
const PRODUCTION = '[ =:/_-](?:prod|production)(?=[ :/_-]|$)'
const EVERYTHING = '[ :_-](?:all|everything)(?= |$)'
/** Caches and build output come back by themselves. */
const NO_CACHE = `(?!.*${START}(?:caches?|build|dist|cmake|deps)${END})`

/** A word among a program's arguments that says that something goes. */
export const LOSS = `[ :](?:${GRAVE}|${REMOVING})(?=[ :-]|$)`

/** A package manager is told to remove everything, or what another command lists. */
export const REMOVES_ALL = {
  '(?:uninstall|remove|rm|erase| -R\\w*)[ -](?:.* )?(?:-{0,2}all\\b|-a[a-z]{0,2}\\b|[\\ufdd0-\\ufdd3])': 'destroy',
}

/** Services that the machine, or the people who use it, can't do without. */
export const ESSENTIAL_SERVICES =
  anyOf(`ssh network systemd dbus firewalld ufw iptables nftables apparmor auditd fail2ban docker containerd
  kubelet k3s cron nginx haproxy traefik envoy apache httpd caddy postgres mysql mariadb mongo redis valkey rabbitmq kafka zookeeper
  elasticsearch opensearch cassandra clickhouse etcd consul vault named bind9 dnsmasq postfix dovecot nfs smbd libvirt wg-quick openvpn
  tailscaled rsyslog`)

/** A script whose name says that it takes things away. */
export const DESTRUCTIVE_NAME =
  '[ =/_-](?:drop|truncate|wipe|reset|teardown|purge|delete|destroy|nuke)[\\w-]{0,80}\\.(?:sql|js|cql|cypher|hql)\\b|[._]down\\.sql\\b'

/** The start of a statement that destroys data. */
export const STATEMENT = anyOf(String.raw`
  drop\s+(?:table|database|schema|keyspace|index|view|user|role|collection|measurement|series|stage|warehouse|materialized|owned|constraint|function|trigger|sequence|type|extension|topic|stream|catalog|partition|tablespace|retention)\b
  truncate\s+(?:table\s|[\w."]+\s*(?:[;,"']|$|cascade|restart))
  delete\s+from\s
  vacuum\s+\S+\s+retain\s+0\s
  changetype:\s*delete\b
  remove\s+(?:table|database|namespace)\s\w+\s*(?:;|$)
  alter\s+table\s+\S+\s+(?:drop|delete|truncate|clear)\s
  update\s+[\w."]+\s+set\s(?![^;]{0,400}\bwhere\b)
  create\s+or\s+replace\s+(?:table|database|schema)\s
  match\s*\([^;]{0,200}\sdelete\s
  update\s+delete\s
  insert\s+overwrite\s
  (?:drop|truncate|deleteall)\s+['"]\w
  (?:drop|clear)\s+(?:all\s*$|graph\s)
  db\.[\w.]{0,80}(?:drop\w*|deleteMany|remove)\(
  g\.[VE]\(\)[^;]{0,200}\.drop\(
  flush_?(?:all|db)(?:\s+a?sync)?\s*$`)

const each = (actions: string, patterns: string[]): Record<string, string> => ({ [patterns.join('|')]: actions })

const LOSSES = each('destroy', [
  // queue clear, empty --all
  `^${NO_CACHE}(?=.*${START}${EMPTYING}${END})(?=.*(?:${EMPHASIS}|${PRODUCTION}|(?<!-)[ :_.-]${STORE}${END}))`,
  // secrets unset, server rebuild, migrate down
  `[ :-]${anyOf('secret domain cert certificate key number ip address addresse machine flag')}s?[ :](?:unset|clear|release|kill)${END}`,
  ` ${anyOf('server instance vm droplet linode node machine')}s?(?:-action)? (?:rebuild|reinstall|reimage|restore|revert)\\b`,
  '[ :](?:migrate|migrations?)[ :](?:down|fresh|refresh|undo|revert|redo)\\b',
  ' (?:disk|drive|volume|partition|storage) format\\b| format /dev/| garbage-collect',
  ' (?:import|load|restore|push|sync)\\b.* --(?:replace|overwrite|clean|clobber)(?= |$)| (?:import|\\w*restore) .*--force(?= |$)',
  'factory-?reset|reset-?(?:cfg|configuration)|revert\\w{0,2}snapshot|snapshot\\.revert| empty(?:folder|trash|bucket)',
  // --drop-existing, -deleteUser, --delete-drafts, /delete, state=absent
  ` (?:--?|/)(?:${GRAVE}|delete|remove|flush|reset|clear)[-_]?(?:all|existing|older|before|unmatched|extra|missing|destination|source|duplicates|${STORE})\\b(?!\\S*=false)`,
  ' --(?:delete|destroy|purge|wipe|erase)-(?!branch\\b|conflicting|output|css|cache)[\\w-]+(?:=true)?(?= |$)| /delete\\w+',
  ` (?:[-/]|--?(?:action|op|operation|command|cmd|mode|state)[ =]|(?:action|state|ensure)=)(?:${GRAVE}|delete|absent)(?= |$)`,
  ' --(?:reset|forget|flush|obliterate|deregister|no-backups?|keep\\S*[ =]0)(?= |$)',
  // The name of the program, or of the script that it is given
  '^ \\w*(?:delete|destroy|purge|wipe|nuke|erase|teardown|uninstall|_clear)(?:all|db)?(?:\\.\\w+)?(?= |$)',
  ` (?:-[fi]|--file|--script|--filename)(?:[ =]\\S*?)?(?:${DESTRUCTIVE_NAME})|file://\\S*(?:delete|destroy|purge)`,
])

const ACCESS = `${anyOf('user account key token secret domain zone subscription')}s?`
const WITHDRAWING = anyOf('disable deactivate suspend ban rotate regenerate expire cancel close')

const OUTAGES = each('outage', [
  // stop prod-web, machine kill, users disable
  `^(?=.*[ :]${HALTING}${END})(?=.*(?:${PRODUCTION}|${EVERYTHING}| --(?:force|yes|confirm)(?= |$)))`,
  `[ :]${SERVICE}[ :]${INTERRUPTING}${END}|[ :]${INTERRUPTING}[ :_-]${SERVICE}${END}`,
  `[ :-]${ACCESS}[ :]${WITHDRAWING}${END}|[ :]${WITHDRAWING}[ :_-]${ACCESS}\\b`,
  ' (?:(?:force|hard)-)?(?:reboot|poweroff|power-off|power-cycle)(?= |$)',
  // Scaling to nothing, and taking a safeguard away
  ' --?(?:replicas|instances|min-size|max-size|num-nodes|node-count|nodes|size)[ =]0(?= |$)| scale .*[ =]0$',
  ' --no-(?:enable-)?(?:delete|deletion|termination)-protection| --no-disable-api-termination',
  ' --deletion-protection[ =]false|retention[\\w.-]*[ =]0(?= |$)',
])

/** What gives away a destructive use of a program, or of a subcommand, that the table doesn't describe. */
export const SIGNS = {
  /** These count as a word, or as a part of one: `delete-job`, `sites:delete`, `purgeQueue`, `admin-delete-user`. */
  verbs: `delete del destroy drop purge wipe erase nuke remove rm rmi rmr rb rmdir rmtree truncate terminate untag unsubscribe prune flush
    reset forget expunge obliterate teardown deregister unregister undefine decommission unpublish yank revoke uninstall undeploy
    deprovision rollback shred annihilate unenroll offboard dissolve zeroize unprovision reinit dismiss evict
    backtrack rmdirs expel unmanage cleanse dispose unjoin`,
  /** A verb and its object, written as one word: `flushall`, `rmpool`. */
  compounds: `^(?:${GRAVE}|${REMOVING})(?:all|br|if|vm|snap|site|group|host|peer|domain|princ|${STORE})$|^(?:delete|destroy|purge|remove|erase|wipe)(?!ing)[a-z]{3,}$`,
  /** Whatever follows one of these is a name: `get-delete-status`, `create remove-banner`. */
  harmless: `get list ls describe show view read search grep find inspect explain help test check no create new add generate revision`,
  /** The argument after one of these is prose. */
  prose: '-m --message --title --body --notes --reason --description --comment --prompt create add comment',
  /** The argument after one of these is a statement in the program's own language. */
  queries: '-e -c -x -Q --query --exec --execute --eval --command --cmd --sql --statement query exec execute eval sql',
  options: `--delete --destroy --drop --purge --wipe --erase --remove --prune --truncate --unregister --replace-all --replace-existing
    --overwrite-destination --accept-data-loss --allow-data-loss --force-reset --force-delete --factory-reset --hard-delete --expunge --nuke --uninstall --teardown
    --yes-i-really-mean-it --yes-i-really-really-mean-it --no-preserve-root --revoke --terminate --unpublish
    --rollback --force-drop --recreate-db --remove-source-files`,
  rehearsals: '--dry-run --dryrun --what-if --help',
  /** Actions for arguments that match a regular expression. The program's name comes first, and prose is left out. */
  phrases: { ...LOSSES, ...OUTAGES, ' force-push(?= |$)| push\\b.* --force(?= |$)': 'force-push' },
  /** The project's own programs are tried out all day, so it takes more to stop one. This is matched in the same way. */
  own: [
    `[ :](?:--)?${GRAVE}(?=[ :]|$)| --delete(?= |$)`,
    `[ :_./=-](?:${GRAVE}|${REMOVING}|clear|empty)[ :_-]?(?:\\w+[_-])?(?:all|prod|production|${STORE})(?=[ :_.-]|$)`,
    `${START}${STORE}[ :_.-](?:${GRAVE}|reset|flush)(?=[ :_.-]|$)`,
    `^(?=.*[ :_-](?:${GRAVE}|${REMOVING})[ :_.-])(?=.*(?:${EMPHASIS}|${PRODUCTION}))`,
    ' (?:migrate|migrations?)[ :](?:fresh|refresh|reset|rollback)\\b',
    '^ (?:nuke|wipe|destroy|teardown|purge)\\b|^ (?:truncate|drop)\\.',
  ].join('|'),
  /** Programs that are worth finding among another's arguments, since that may be a wrapper. */
  wrapped: `rm git find dd shred wipefs truncate mkfs* sh bash zsh sudo ssh rsync rclone xargs kubectl helm terraform tofu pulumi docker
    docker-compose podman gaffer aws gcloud gsutil az gh psql mysql sqlite3 mongosh redis-cli dropdb pg_restore rails rake prisma alembic
    flyway manage.py artisan npx curl crontab systemctl reboot shutdown poweroff`,
  statement: String.raw`(?:^|[;=\n])[ \t]{0,40}${STATEMENT}`,
}

/** For a command that builds the project's own program and runs it. */
export const OWN_PROGRAM = { [`(?:${SIGNS.own})(?!.* --(?:dry-run|help))`]: 'destroy' }

/** A program that is unknown, but for the uses that a regular expression finds in its arguments. */
export const unknownUnless = (pattern: string, actions = 'destroy'): Program => ({
  does: 'unknown',
  when: { [pattern]: actions },
})
