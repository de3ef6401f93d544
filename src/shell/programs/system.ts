import type { Family, Program } from './program.ts'
import { ESSENTIAL_SERVICES, LOSS, REMOVES_ALL, unknownUnless } from './signs.ts'

const PACKAGE_QUERIES = 'list search show info policy depends rdepends showpkg madison provides why query'
const ESSENTIAL_PACKAGES =
  '(?:linux-|kernel|systemd|libc|glibc|openss[hl]|sudo|bash|coreutils|python3?(?: |$)|apt|dpkg|grub|base)'

const PACKAGE_MANAGER: Program = {
  commands: { [PACKAGE_QUERIES]: 'look' },
  otherwise: 'system',
  values: { '-o --option -c --config-file --setopt': 'runs' },
  when: {
    ...REMOVES_ALL,
    [` (?:purge|--purge)\\b| (?:remove|erase|del|autoremove|uninstall|rm)\\b.* (?:${ESSENTIAL_PACKAGES}|${ESSENTIAL_SERVICES}|lxd|microk8s|\\S*\\*)| --delete-data| history (?:undo|rollback)`]:
      'outage',
  },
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
  history: { does: 'private', flags: { '-c': 'destroy' } },
  man: { strict: true, switches: '-k -f -w -a', operands: 'maybe-read' },
  date: {
    prints: 'token',
    values: { '-d --date -v -r --reference': 'text', '-f --file': 'read', '-s --set': 'system' },
    joined: '-I',
    when: { '^(?: -u)? \\d{4}': 'system' },
  },
  hostname: { operands: 'system', prints: 'token', flags: { '-F --file -b': 'system' } },
  printenv: { special: 'printenv' },
  ps: { flags: { '-E': 'environment' }, when: { '(?<! -[CUGou]) [auxwfjlv]*e[auxwfjlv]*(?: |$)': 'environment' } },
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
  sysctl: {
    flags: { '-w --write -p --load --system -f': 'system' },
    when: { '=': 'system', '(?:randomize_va_space|ptrace_scope|kptr_restrict)=0': 'weaken' },
  },
  systemctl: {
    switches: '--user --system --no-pager -l --full -a --all -q --quiet --failed --now',
    values: { '-t --type --state -p --property -n': 'text', '-H --host': 'host' },
    commands: {
      'status show cat is-active is-enabled is-failed is-system-running get-default list-units list-unit-files list-timers list-sockets list-dependencies':
        'look',
      'poweroff reboot halt kexec isolate rescue emergency suspend hibernate': 'shutdown',
      mask: 'outage',
      'clean revert': 'destroy',
      'stop disable kill': { does: 'system', when: { [` ${ESSENTIAL_SERVICES}`]: 'outage' } },
    },
    otherwise: 'system',
  },
  'service rc-service invoke-rc.d chkconfig update-rc.d': {
    does: 'system',
    when: { [` ${ESSENTIAL_SERVICES}\\S* (?:stop|off|disable|remove)`]: 'outage' },
  },
  'timedatectl hostnamectl localectl loginctl resolvectl': {
    commands: {
      'status show list-sessions list-timezones': 'look',
      'terminate-user kill-user terminate-seat': 'shutdown',
    },
    otherwise: 'system',
  },
  kill: { does: 'kill', when: { ' -\\w+ (?:-- )?-?1$': 'shutdown' }, flags: { '-l': { does: 'look' } } },
  'pkill killall fuser': {
    does: 'kill',
    when: {
      gaffer: 'tamper',
      [` -(?:9|KILL) (?:-f )?${ESSENTIAL_SERVICES}`]: 'outage',
      ' (?:systemd|init|launchd|sshd|\\.\\*?)$| -u \\S+$': 'shutdown',
    },
  },
  'shutdown reboot halt poweroff killall5 telinit kexec': 'shutdown',
  init: unknownUnless('^ [016s]$', 'shutdown'),
  crontab: {
    does: 'destroy',
    values: { '-u': 'text' },
    flags: { '-l': { does: 'look' }, '-r': 'destroy', '-e': { does: 'interactive' } },
  },
  'at batch': { does: 'system', special: 'deferred' },
  mount: { operands: 'system', flags: { '-a --all': 'system' }, when: { ' /(?:etc|usr|bin|boot)?$': 'outage' } },
  'rmmod kextunload grub-install': 'outage',
  'losetup efibootmgr': { does: 'system', flags: { '-D --detach-all -B --delete-bootnum': 'outage' } },
  fallocate: {
    operands: 'edit',
    values: { '-l --length -o --offset': 'text' },
    does: 'change',
    flags: { '-p -z -c --punch-hole --zero-range': { operands: 'write' } },
  },
  'swapon modprobe insmod groupadd chsh visudo update-alternatives ldconfig': 'system',
  'umount swapoff': { does: 'system', flags: { '-f --force -l --lazy -a --all': 'outage' } },
  'useradd usermod adduser gpasswd': {
    does: 'system',
    when: {
      '[ ,](?:sudo|wheel|root|admin)\\b| -o?u ?0\\b': 'weaken',
      ' (?:--lock|--expiredate|--delete)\\b|^ -d \\w+ \\w+$': 'outage',
    },
    flags: { '-L': 'outage' },
  },
  chage: unknownUnless(' (?:-E|--expiredate)[ =]?0', 'outage'),
  passwd: { does: 'system', when: { ' (?:-[dl]|--delete|--lock|root)\\b': 'weaken' } },
  'chpasswd aa-disable aa-teardown': 'weaken',
  'userdel groupdel deluser delgroup lvremove vgremove pvremove lvreduce vgreduce pvcreate cfdisk': 'destroy',
  'lvresize lvconvert lvchange vgchange': {
    does: 'system',
    when: { ' -a ?n\\b': 'outage', ' (?:-L|--size|--extents)[ =]?-|--merge': 'destroy' },
  },
  mdadm: { does: 'system', flags: { '--zero-superblock -S --stop -C --create -f --fail -r --remove': 'destroy' } },
  dmsetup: { does: 'system', when: { ' (?:remove|clear|wipe_table|load|reload)': 'destroy' } },
  'mkfs mke2fs mkdosfs mkntfs mkswap newfs blkdiscard': { does: 'destroy', when: { ' /dev/': 'wipe' } },
  wipefs: { does: 'destroy', rehearses: '-n --no-act', when: { ' /dev/': 'wipe' } },
  'fdisk sfdisk gdisk sgdisk parted': { does: 'destroy', flags: { '-l --list': { does: 'system' } } },
  cryptsetup: { does: 'system', when: { 'luksFormat|erase': 'wipe', 'luksKillSlot|luksRemoveKey': 'destroy' } },
  'zfs zpool btrfs': {
    verbs: { 'list status get show': 'look', 'destroy delete rollback labelclear detach': 'destroy' },
    flags: { '--repair -F': 'destroy' },
    when: { '^ create .*/dev/': 'destroy', '^ (?:export|offline|unmount -f) ': 'outage' },
    does: 'system',
  },
  'iptables ip6tables iptables-legacy ebtables nft ufw': {
    does: 'system',
    when: {
      ' (?:-[FX]|--flush|--policy|flush|disable|reset|default allow|delete table)\\b| -P [a-z]+ (?:DROP|ACCEPT)':
        'weaken',
      ' -[AI] (?:IN|OUT)PUT (?:-p tcp --dport 22 )?-j (?:DROP|REJECT)|^(?: --force)? (?:delete|(?:deny|reject) (?:22|ssh|out))\\b| -D [a-z]+ | default deny outgoing':
        'outage',
    },
  },
  'firewall-cmd': {
    does: 'system',
    when: {
      '--panic-on|--set-default-zone.trusted|--remove-(?:service|port)|--delete-zone|--set-target.accept': 'weaken',
    },
  },
  'pfctl auditctl': { does: 'system', when: { ' -d\\b| -F all| -e ?0': 'weaken' } },
  setenforce: 'weaken',
  'fail2ban-client': unknownUnless('^ (?:stop|unban --all)', 'weaken'),
  'apt apt-get apt-cache dnf yum zypper apk snap flatpak port': PACKAGE_MANAGER,
  'dpkg dpkg-query': {
    does: 'system',
    strict: true,
    flags: {
      '-P --purge --force-all --force-depends --force-remove-essential': 'outage',
      '-l -L -s -S -W --list --listfiles --status --search --get-selections --print-architecture': { does: 'look' },
    },
  },
  'rpm pacman': {
    does: 'system',
    when: { ...REMOVES_ALL, [`--nodeps| -Rdd| -(?:e|R\\w*) (?:.* )?${ESSENTIAL_PACKAGES}`]: 'outage' },
  },
  brew: {
    does: 'look',
    values: { '--prefix --cellar --caskroom --repository --cache': 'text' },
    flags: { '--prefix --cellar --repository': { prints: '/opt/homebrew' } },
    commands: {
      'list ls info abv search deps uses leaves outdated config doctor dr desc options cat log missing commands formulae casks tap-info shellenv help':
        { flags: { '--github': 'interactive' } },
      services: { commands: { 'list info': 'look' }, otherwise: 'system' },
      'uninstall remove rm': {
        does: 'system',
        flags: { '--zap': 'destroy' },
        when: { [` ${ESSENTIAL_SERVICES}|[\\ufdd0-\\ufdd3]`]: 'outage' },
      },
      tap: { operands: 'system', flags: { '--repair': 'system' } },
      bundle: {
        when: { 'cleanup.* (?:-f|--force)': 'destroy' },
        does: 'system',
        commands: { 'check list': 'look' },
        otherwise: 'system',
      },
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
    values: { '-o --output': 'write' },
    flags: {
      '--export-secret-keys --export-secret-subkeys': 'secret',
      '--delete-key --delete-secret-key --delete-keys --delete-secret-keys --delete-secret-and-public-key': 'destroy',
    },
  },
  'ssh-keygen': { does: 'system', flags: { '-R': 'weaken' }, values: { '-f': 'handed' } },
  'ssh-add': { does: 'system', flags: { '-l -L': { does: 'look' }, '-D': 'destroy' } },
  'pass gopass op bw': {
    does: 'private',
    when: { '^ (?:show|read|get|item get|\\w+/)': 'secret', [LOSS]: 'destroy' },
    commands: { run: { wraps: 0, does: 'private', values: { '--env-file': 'text' } } },
    otherwise: 'private',
  },
  'secret-tool': { does: 'private', when: { 'lookup|search': 'secret' } },
  'xdg-open xclip xsel wl-copy wl-paste notify-send': 'interactive',
}
