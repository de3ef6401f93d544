import type { Family, Program } from './program.ts'

const PLAIN: Program = { wraps: 0 }

/** Shells, and programs whose job is to run another. */
export const WRAPPERS: Family = {
  'sh bash zsh dash ksh ash': {
    special: 'shell',
    strict: true,
    leadingOptions: true,
    switches: '-c -e -u -x -v -l -s -n -f -i --login --norc --noprofile --posix --no-rcs',
    values: { '-o': 'text', '-O --rcfile --init-file': 'runs' },
  },
  'fish csh tcsh nu': { does: 'runs', values: { '-c --command': 'shell' } },
  'pwsh powershell powershell.exe cmd cmd.exe': {
    does: 'runs',
    values: { '-c': 'shell' },
    when: {
      '\\b(?:(?:Remove-Item|ri|rd|rmdir|del|erase)\\b.* (?:-r|-fo|/s|/q)|Format-Volume|Clear-Disk|format [a-z]:|vssadmin delete)':
        'destroy',
      ' -e(?:nc\\w*)? |\\b(?:iex|Invoke-Expression)\\b': 'run-download',
    },
  },
  sshpass: { wraps: 0, switches: '-e', values: { '-p': 'text', '-f': 'handed' } },
  env: {
    wraps: 0,
    through: 'assignments',
    switches: '-i --ignore-environment -0 --null -v',
    values: { '-u --unset': 'text', '-C --chdir': 'chdir', '-S --split-string -P': 'runs' },
  },
  'sudo doas pkexec run0': {
    does: 'sudo',
    wraps: 0,
    through: 'assignments',
    switches: '-E -H -n -S -k -i -s -b -A -v -l --preserve-env',
    values: { '-u --user -g --group -p -C -h -U -r -t -T': 'text', '-D --chdir': 'chdir' },
  },
  'su runuser': { does: 'sudo', values: { '-c --command': 'shell' } },
  'chroot nsenter unshare': { does: 'sudo', wraps: 0 },
  command: { wraps: 0, switches: '-p', flags: { '-v -V': { through: 'lookup', inert: true } } },
  'builtin nohup setsid busybox toybox chronic unbuffer noglob nocorrect': PLAIN,
  exec: { wraps: 0, switches: '-c -l', values: { '-a': 'runs' } },
  time: { wraps: 0, switches: '-p -v -l -h -a --verbose', values: { '-f --format': 'text', '-o --output': 'write' } },
  'timeout gtimeout': {
    wraps: 1,
    switches: '--foreground --preserve-status -v --verbose',
    values: { '-s --signal -k --kill-after': 'text' },
  },
  nice: { wraps: 0, switches: '-#', values: { '-n --adjustment': 'text' } },
  ionice: { wraps: 0, switches: '-t', values: { '-c -n': 'text' } },
  stdbuf: { wraps: 0, values: { '-i -o -e': 'text' } },
  taskset: { wraps: 1, switches: '-c' },
  flock: { wraps: 1, operands: 'create', switches: '-n -x -s -u', values: { '-w': 'text', '-c --command': 'shell' } },
  caffeinate: { wraps: 0, switches: '-d -i -m -s -u', values: { '-t -w': 'text' } },
  arch: { wraps: 0, switches: '-arm64 -arm64e -x86_64 -i386 -32 -64', values: { '-arch': 'text' } },
  'xvfb-run': { wraps: 0, switches: '-a --auto-servernum', values: { '-s --server-args': 'text' } },
  'strace ltrace': { wraps: 0, switches: '-f -c -t -T -y', values: { '-s': 'text', '-e -o -p': 'runs' } },
  valgrind: { wraps: 0, switches: '-q --leak-check --tool --track-origins --show-leak-kinds --error-exitcode' },
  script: {
    wraps: 1,
    operands: 'write',
    does: 'interactive',
    switches: '-q -e -a',
    values: { '-c --command': 'shell' },
  },
  watch: {
    wraps: 0,
    through: 'shell',
    switches: '-d -t -c -e -g -b --differences --color',
    values: { '-n --interval': 'text' },
  },
  hyperfine: {
    operands: 'shell',
    strict: true,
    switches: '-i -N',
    values: { '-w --warmup -r --runs': 'text', '-p --prepare -s --setup -c --cleanup': 'shell' },
  },
  xargs: {
    special: 'xargs',
    strict: true,
    leadingOptions: true,
    switches: '-0 --null -r --no-run-if-empty -t --verbose -x --exit',
    joined: '-i --replace -l --max-lines -e --eof',
    values: {
      '-I -J -n --max-args -L -P --max-procs -s --max-chars -d --delimiter -E -R -S': 'text',
      '-a --arg-file': 'read',
    },
    flags: { '-p --interactive -o --open-tty': 'interactive' },
  },
  parallel: {
    special: 'parallel',
    strict: true,
    leadingOptions: true,
    switches: '-k --keep-order -0 --null --bar --eta --progress --tag -u --line-buffer --will-cite',
    values: { '-j --jobs -P --halt --timeout': 'text', '-a --arg-file': 'read' },
  },
  rtk: {
    leadingOptions: true,
    switches: '-v -u --ultra-compact',
    commands: {
      'test err summary': { wraps: 0, through: 'shell' },
      proxy: PLAIN,
      lint: { wraps: 0, does: 'lint' },
      'read json smart log': { operands: 'read' },
      'gain discover deps': 'look',
      init: 'tamper',
    },
    otherwise: PLAIN,
  },
  direnv: { commands: { exec: { wraps: 1, does: 'runs' }, 'status version': 'look', 'allow permit grant': 'system' } },
  'nix-shell': { does: 'add-package', values: { '--run --command': 'shell' } },
  'tmux screen': {
    commands: { 'ls list-sessions list-windows list-panes has-session': 'look', 'kill-server kill-session': 'kill' },
    otherwise: { does: 'runs', operands: 'shell' },
    when: { ';|#\\(': 'runs' },
    switches: '-V',
    does: 'interactive',
  },
}
