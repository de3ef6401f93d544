import type { Family, Program } from './program.ts'

const PACKAGE_QUERIES = 'list search show info policy depends rdepends showpkg madison provides why query'
const PACKAGE_MANAGER: Program = {
  commands: { [PACKAGE_QUERIES]: 'look' },
  otherwise: 'system',
  values: { '-o --option -c --config-file --setopt': 'runs' },
}

/** Looking at this machine, and changing it. */
export const SYSTEM: Family = {
  'whoami nproc uuidgen logname tty': { prints: 'token' },
  'uname id': { inert: true, prints: 'token' },
  which: { inert: true, prints: 'program' },
  'whereis type where whence whatis apropos help jobs dirs times umask ulimit groups locale getconf': {
    inert: true,
  },
  'uptime free vmstat iostat mpstat df lscpu lsblk lsusb lspci lsmod lsmem lsb_release findmnt who w last users pstree pidof pgrep lsof netstat':
    'look',
  'hash shopt setopt': { when: { ' -\\w*[ps]|^ [a-z]': 'runs' } },
  'locate mdfind': 'private',
  history: 'private',
  man: { strict: true, switches: '-k -f -w -a', operands: 'maybe-read' },
  date: {
    prints: 'token',
    values: { '-d --date -v -r --reference': 'text', '-f --file': 'maybe-read', '-s --set': 'system' },
    joined: '-I',
    when: { '^(?: -u)? \\d{4}': 'system' },
  },
  hostname: { operands: 'system', prints: 'token', flags: { '-F --file -b': 'system' } },
  printenv: { special: 'printenv' },
  ps: { flags: { '-E': 'environment' }, when: { '(?:^| -\\w+ \\d+) [auxw]*e[auxw]*(?: |$)': 'environment' } },
  top: 'look',
  'htop btop': 'interactive',
  ss: { flags: { '-K --kill': 'kill' }, values: { '-D --diag': 'write' } },
  getent: { when: { shadow: 'secret' } },
  'nvidia-smi': {
    strict: true,
    switches: '-L -q --query-gpu --query-compute-apps --format',
    values: { '-i -d': 'text' },
    operands: 'system',
  },
  dmesg: {
    flags: { '-c -C -D -E -n --clear --read-clear --console-off --console-on --console-level': 'system' },
    values: { '-F --file': 'read' },
  },
  journalctl: {
    values: { '-u --unit -n -p -S -U --since --until -o -g -t': 'text', '--cursor-file': 'write' },
    flags: {
      '--vacuum-size --vacuum-time --vacuum-files': 'destroy',
      '--rotate --flush --sync --relinquish-var --smart-relinquish-var --setup-keys --update-catalog': 'system',
    },
  },
  sysctl: { flags: { '-w --write -p --load --system -f': 'system' }, when: { '=': 'system' } },
  systemctl: {
    switches: '--user --system --no-pager -l --full -a --all -q --quiet --failed --now',
    values: { '-t --type --state -p --property -n': 'text', '-H --host': 'host' },
    commands: {
      'status show cat is-active is-enabled is-failed is-system-running get-default list-units list-unit-files list-timers list-sockets list-dependencies':
        'look',
      'poweroff reboot halt kexec': 'shutdown',
    },
    otherwise: 'system',
  },
  service: { does: 'system' },
  'timedatectl hostnamectl localectl loginctl resolvectl': {
    commands: { 'status show list-sessions list-timezones': 'look' },
    otherwise: 'system',
  },
  kill: { does: 'kill', when: { ' -\\w+ (?:-- )?-?1$': 'shutdown' }, flags: { '-l': { does: 'look' } } },
  'pkill killall fuser': { does: 'kill', when: { gaffer: 'tamper' } },
  'shutdown reboot halt poweroff killall5': 'shutdown',
  crontab: {
    does: 'destroy',
    values: { '-u': 'text' },
    flags: { '-l': { does: 'look' }, '-r': 'destroy', '-e': { does: 'interactive' } },
  },
  'at batch': 'system',
  mount: { operands: 'system', flags: { '-a --all': 'system' } },
  'umount swapon swapoff modprobe insmod rmmod useradd usermod groupadd passwd chsh visudo update-alternatives ldconfig':
    'system',
  'userdel groupdel deluser lvremove vgremove pvremove': 'destroy',
  'mkfs mke2fs mkswap newfs wipefs blkdiscard': { does: 'destroy', when: { ' /dev/': 'wipe' } },
  'fdisk sfdisk gdisk sgdisk parted': { does: 'destroy', flags: { '-l --list': { does: 'system' } } },
  cryptsetup: { does: 'system', when: { 'luksFormat|erase': 'wipe' } },
  'zfs zpool btrfs': {
    verbs: { 'list status get show': 'look', 'destroy delete rollback': 'destroy' },
    does: 'system',
  },
  'iptables ip6tables nft ufw': { does: 'system', when: { ' (?:-F|--flush|flush|disable|reset)\\b': 'weaken' } },
  setenforce: 'weaken',
  'apt apt-get apt-cache dnf yum zypper apk snap flatpak port': PACKAGE_MANAGER,
  'dpkg dpkg-query': {
    does: 'system',
    strict: true,
    flags: {
      '-l -L -s -S -W --list --listfiles --status --search --get-selections --print-architecture': { does: 'look' },
    },
  },
  'rpm pacman': 'system',
  brew: {
    does: 'look',
    values: { '--prefix --cellar --caskroom --repository --cache': 'text' },
    flags: { '--prefix --cellar --repository': { prints: '/opt/homebrew' } },
    commands: {
      'list ls info abv search deps uses leaves outdated config doctor dr desc options cat log missing commands formulae casks tap-info shellenv help':
        { flags: { '--github': 'interactive' } },
      services: { commands: { 'list info': 'look' }, otherwise: 'system' },
      tap: { operands: 'system', flags: { '--repair': 'system' } },
      bundle: { does: 'system', commands: { 'check list': 'look' }, otherwise: 'system' },
    },
    otherwise: 'system',
  },
  openssl: {
    longOptions: true,
    values: { '-in': 'read', '-out -keyout': 'write', '-engine -provider -provider-path -config': 'runs' },
    commands: {
      'version list ciphers help': 'look',
      rand: { values: { '-writerand': 'write' } },
      'x509 crl verify asn1parse dgst sha256 sha1 md5 base64': {
        operands: 'maybe-read',
        flags: { '-req -CAcreateserial': 'unknown' },
      },
      's_client s_server': 'network',
    },
  },
  'gpg gpg2': {
    does: 'private',
    flags: {
      '--export-secret-keys --export-secret-subkeys': 'secret',
      '--delete-secret-keys --delete-secret-and-public-key': 'destroy',
    },
  },
  'ssh-keygen': { does: 'system', values: { '-f': 'handed' } },
  'ssh-add': { does: 'system', flags: { '-l -L': { does: 'look' } } },
  'pass gopass op bw': {
    does: 'private',
    when: { '^ (?:show|read|get|item get|\\w+/)': 'secret', ' (?:rm|delete)\\b': 'destroy' },
  },
  'secret-tool': { does: 'private', when: { 'lookup|search': 'secret' } },
  'xdg-open xclip xsel wl-copy wl-paste notify-send': 'interactive',
}
