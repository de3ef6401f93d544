import type { Family } from './program.ts'

export const NETWORK: Family = {
  curl: {
    special: 'curl',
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
  'nc ncat netcat socat telnet ftp sftp http https xh grpcurl websocat aria2c nmap mail sendmail ab wrk hey': {
    does: 'network',
    operands: 'handed',
    when: { ' (?:-e|--(?:sh-)?exec) \\S*sh\\b| exec:': 'run-download' },
  },
  'ping ping6 traceroute tracepath mtr': { operands: 'host', values: { '-c -i -W -w -t -s -m': 'text' } },
  'dig nslookup host whois': { operands: 'host', implied: 'resolver', values: { '-f': 'read' } },
  ip: {
    does: 'system',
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
  ifconfig: { operands: 'text system', strict: true, switches: '-a -l -s -v -u' },
  'arp route': { operands: 'system', strict: true, switches: '-a -n -e' },
}
