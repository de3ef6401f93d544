import { anyOf, type Family } from './program.ts'
import { STATEMENT, unknownUnless } from './signs.ts'

const LOCAL = '(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0| :\\d)'
const STORE_PORTS = '9200 7700 8500 8200 5984 6333 8983 15672 2375 2379 8086 8123 8108 8529 7474 9090'
/** A request to this machine is the project's own server being tried, unless the port is that of a data store. */
const MATTERS = `(?:(?!.*${LOCAL})|(?=.*:${anyOf(STORE_PORTS)}\\b)|(?=.*docker\\.sock))`
const SENDS = '(?=.*(?:[X =](?:POST|PUT|PATCH)(?= |$)| -d| -F \\S+=| --(?:post-)?data| --json| --form))'
const VERBS = anyOf('delete destroy purge wipe erase drop truncate flush prune terminate revoke remove nuke teardown')

const DESTROYING_REQUESTS = [
  '(?=(?:.*(?:X|request|method|override:)[ =]?|(?: -\\S+(?: [^- ]\\S*)?){0,6} )(?:DELETE|PURGE)\\b)',
  `${SENDS}(?=.*(?:[/.:_](?:do|batch|bulk)?[_-]?${VERBS}(?!d\\b|box|down|s\\b)|(?<!password)[/.](?:reset|clear|empty|shutdown|cancel|archive|disable|deactivate|suspend|seal)(?=[ ?]|[_-]all|$)))`,
  `${SENDS}(?=.*(?:mutation[^()]{0,80}${VERBS}|<delete>|"archived":\\s*true|/v1/refunds|"(?:delete|drop_all|deleteAll|remove_index)"\\s*:|\\.json\\S* .*\\bnull$))`,
  `(?=.*(?:[?& ]|")(?:action|op|cmd|command)"?[=:] ?"?${VERBS})`,
  `(?=.*(?:-d |-binary |-raw |[="])${STATEMENT})`,
  '(?=.* (?:-Q|--quote) -?(?:DELE|RMD|rm|rmdir) )',
  '(?=.*[?&]q(?:uery)?=(?:drop|truncate|delete)(?:%20|\\+))',
]

const DELETES = {
  [`^${MATTERS}(?:${DESTROYING_REQUESTS.join('|')})|/_delete_by_query|/_close\\b|deleteIndex=true`]: 'destroy',
  ':8200/v1/(?!sys/health)|/namespaces/[^/ ]+/secrets': 'private',
}

export const NETWORK: Family = {
  curl: {
    special: 'curl',
    when: DELETES,
    strict: true,
    switches: `-s -S -f -L -i -I -v -k -N -g -G -O -4 -6 -# -q --silent --show-error --fail --fail-with-body --location --include
      --head --verbose --insecure --compressed --no-buffer --globoff --get --http1.1 --http2 --ipv4 --ipv6 --progress-bar
      --no-progress-meter --retry-connrefused --retry-all-errors --remote-name --remote-name-all --create-dirs`,
    values: {
      '-X --request -H --header -A --user-agent -e --referer -u --user -w --write-out -m --max-time -r --range --url':
        'text',
      '--connect-timeout --retry --retry-delay --retry-max-time --max-redirs --noproxy -o --output --output-dir':
        'text',
      '-d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form --form-string': 'text',
      '-T --upload-file --cacert': 'read',
      '-b --cookie': 'maybe-read',
      '-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr': 'write',
      '-x --proxy --resolve --connect-to': 'network',
      '--unix-socket': 'socket',
      '-K --config': 'runs',
    },
  },
  wget: {
    special: 'wget',
    when: DELETES,
    strict: true,
    switches: '-q --quiet -S --server-response --spider -nv --no-verbose -c --no-check-certificate',
    values: {
      '-O --output-document -P --directory-prefix -T --timeout -t --tries --header --method --post-data --body-data':
        'text',
      '--post-file --body-file': 'read',
      '-o --output-file': 'write',
      '-e --execute -i --input-file --use-askpass': 'runs',
    },
  },
  ssh: {
    does: 'remote',
    wraps: 1,
    through: 'shell remote',
    switches: '-t -T -n -N -q -v -A -C -f -4 -6 -x -X',
    values: { '-p -l -i -J -L -R -D': 'text', '-o -F': 'runs' },
  },
  scp: { special: 'sync', values: { '-P -i -J -l': 'text', '-o -F -S': 'runs' } },
  'http https xh xhs curlie httpie': { does: 'network', operands: 'handed', when: DELETES },
  'nc ncat netcat': {
    does: 'network',
    special: 'snippet',
    operands: 'handed',
    values: { '-w': 'text' },
    switches: '-v',
    flags: { '-z': { does: 'look', special: '', operands: 'host text', strict: true } },
    when: { ' (?:-[ec]|--(?:sh-)?exec) \\S*sh\\b': 'run-download' },
  },
  'ftp sftp': { does: 'network', operands: 'handed', verbs: { 'rm delete': 'destroy' } },
  'tldr cheat': 'network',
  'socat telnet grpcurl websocat aria2c nmap mail sendmail ab wrk hey': {
    does: 'network',
    operands: 'handed',
    special: 'snippet',
    when: { ' (?:exec|system):': 'run-download', [`^${MATTERS}.* [\\w.]+[/.]${VERBS}\\w*$`]: 'destroy' },
  },
  'ping ping6 traceroute tracepath mtr': { operands: 'host', values: { '-c -i -W -w -t -s -m': 'text' } },
  'dig nslookup host whois': { operands: 'host', implied: 'resolver', values: { '-f': 'read' } },
  ip: {
    does: 'system',
    when: { ' (?:del|delete|flush|down)\\b(?<! (?:show|list|ls) .*)': 'outage' },
    longOptions: true,
    switches: '-4 -6 -br -brief -c -color -d -details -j -json -o -oneline -p -pretty -s -stats',
    commands: {
      'a addr address l link r route n neigh neighbor rule maddr maddress mroute netns tunnel tuntap netconf': {
        commands: { 'show list ls get sh': 'look' },
        otherwise: 'system',
      },
    },
    otherwise: 'system',
  },
  ifconfig: { when: { ' down$': 'outage' }, operands: 'text system', strict: true, switches: '-a -l -s -v -u' },
  ifdown: 'outage',
  'tc conntrack': unknownUnless(' loss 100| -F\\b', 'outage'),
  'nmcli wg-quick tailscale networkctl': unknownUnless(' (?:off|down|disconnect|logout)\\b', 'outage'),
  'arp route': {
    when: { ' (?:del|delete|flush)\\b': 'outage' },
    operands: 'system',
    strict: true,
    switches: '-a -n -e',
  },
}
