import type { Family, Program } from './program.ts'

/** Options that every command which shows history or differences takes. */
const SHOWS: Program = {
  does: 'git-read',
  operands: 'maybe-read',
  values: { '--output': 'write', '-S -G -n --grep --author --since --until -L': 'text' },
  joined: '--format --pretty',
  when: { '\\ufdd2': 'private' },
  flags: { '--ext-diff': 'runs', '--name-only': { prints: 'names' } },
}
const MESSAGE = { '-m --message': 'text', '-F --file': 'read' }
const REPLAYS: Program = {
  does: 'git-edit',
  values: { ...MESSAGE, '-X --strategy-option': 'text', '-s --strategy': 'runs' },
  flags: { '--no-verify': 'skip-hooks', '--abort --skip': 'history', '--autostash': 'git-stash' },
}
const TRANSPORT = { '--upload-pack --receive-pack --exec': 'runs' }
const SELECTS = { '--contains --no-contains --merged --no-merged --points-at': 'text', '--sort --format': 'text' }

const COMMANDS: Family = {
  'log rev-list': { ...SHOWS, prints: 'commits' },
  'show whatchanged shortlog range-diff diff-tree diff-index diff-files cherry': SHOWS,
  diff: { ...SHOWS, flags: { ...SHOWS.flags, '--no-index': { operands: 'search', shows: true } } },
  'blame annotate': { ...SHOWS, values: { ...SHOWS.values, '--contents -S --ignore-revs-file': 'read' } },
  'status ls-tree show-ref show-branch for-each-ref name-rev count-objects check-ignore check-attr check-ref-format verify-commit verify-tag var version':
    'git-read',
  'cat-file merge-tree': { does: 'git-read', operands: 'maybe-read' },
  'ls-files': { does: 'git-read', prints: 'names', flags: { '-i --ignored': { prints: '' } } },
  'merge-base describe': { does: 'git-read', prints: 'hash' },
  'rev-parse': {
    does: 'git-read',
    prints: 'token',
    flags: {
      '--show-toplevel': { prints: 'root' },
      '--git-dir --git-path --git-common-dir --absolute-git-dir --show-cdup --show-prefix --prefix --sq-quote': {
        prints: '',
      },
    },
  },
  grep: {
    does: 'git-read',
    operands: 'text maybe-read',
    values: { '-e -A -B -C': 'text', '-f': 'read' },
    flags: {
      '-O --open-files-in-pager': 'runs',
      '--no-index --no-exclude-standard': 'private',
      '-l --name-only --files-with-matches': { prints: 'names' },
      '-e': { operands: 'maybe-read' },
    },
  },
  fsck: { does: 'git-read', flags: { '--lost-found': 'git-record' } },
  help: { flags: { '-w --web': 'interactive' } },
  'hash-object': { does: 'git-read', operands: 'read', flags: { '--stdin-paths': 'private' } },
  'symbolic-ref': { does: 'git-read', operands: 'text history', flags: { '-d --delete': 'history' } },
  add: {
    does: 'git-record',
    special: 'git-add',
    operands: 'maybe-read',
    flags: { '-p --patch -i --interactive -e --edit': 'interactive' },
    // This would take in what is ignored for being secret.
    when: { '^(?=.* (?:-[a-z]*f|--force))(?=.* (?:-[a-z]*A[a-z]*|--all|\\./?|\\*|/\\S*)(?: |$))': 'private' },
  },
  commit: {
    does: 'git-record',
    values: { ...MESSAGE, '-C -c --author --date --fixup --squash --trailer': 'text', '-t --template': 'read' },
    joined: '-S -u',
    flags: { '-n --no-verify': 'skip-hooks' },
  },
  branch: {
    special: 'git-branch',
    values: { ...SELECTS, '-u --set-upstream-to': 'text' },
    switches: '--delete --force --move --copy --list --unset-upstream --edit-description',
    flags: { '--show-current': { prints: 'token' } },
  },
  tag: {
    special: 'git-tag',
    values: { ...SELECTS, ...MESSAGE },
    switches: '--delete --force --list',
    when: { ' (?:-d|--delete) .*[\\ufdd0-\\ufdd3]': 'lose-history' },
  },
  checkout: {
    special: 'git-checkout',
    values: { '-b -B --orphan --pathspec-from-file --conflict -U --unified --inter-hunk-context': 'text' },
    switches: '--force --patch',
  },
  switch: {
    special: 'git-switch',
    values: { '-c --create -C --force-create --orphan': 'text' },
    switches: '--force --discard-changes',
    flags: { '--force-create': 'history' },
  },
  restore: {
    special: 'git-restore',
    values: { '-s --source --pathspec-from-file': 'text' },
    switches: '--staged --worktree',
    flags: { '--source --pathspec-from-file': 'look' },
  },
  reset: { special: 'git-reset', switches: '--hard --merge --keep' },
  clean: {
    special: 'git-clean',
    values: { '-e --exclude': 'text' },
    switches: '--dry-run',
    flags: { '--exclude': 'look' },
  },
  rm: { special: 'git-rm', switches: '--force --cached --dry-run' },
  mv: { does: 'git-record', special: 'move' },
  stash: {
    does: 'git-edit',
    values: { '-m --message': 'text' },
    switches: '-u --include-untracked -k --keep-index -q --quiet --staged -S',
    flags: { '-a --all': 'history' },
    commands: {
      'list show': SHOWS,
      'push save pop apply branch': 'git-edit',
      create: 'git-record',
      'drop clear': { special: 'git-stash-drop' },
    },
    otherwise: 'git-edit',
  },
  'merge cherry-pick revert': REPLAYS,
  pull: {
    ...REPLAYS,
    operands: 'maybe-url',
    values: { ...REPLAYS.values, ...TRANSPORT },
    flags: { ...REPLAYS.flags, '-r --rebase -f --force': 'history' },
    when: { ' \\+\\S*:': 'history' },
  },
  'rebase am': { ...REPLAYS, does: 'git-edit history', values: { ...TRANSPORT, '-x --exec': 'shell' } },
  apply: {
    does: 'git-edit unpack',
    operands: 'read',
    flags: {
      '--check --stat --numstat --summary': { does: 'git-read' },
      '--apply --unsafe-paths': 'git-edit history',
      '-R --reverse': 'reverse-patch',
    },
  },
  fetch: {
    does: 'git-record',
    special: 'git-fetch',
    operands: 'maybe-url',
    values: { ...TRANSPORT, '--depth -j': 'text' },
    flags: { '-f --force -u --update-head-ok -P --prune-tags --refmap': 'history' },
    when: { ' \\+\\S*:|^(?=.* (?:-p|--prune)\\b).*:refs/(?:heads|tags)/': 'history' },
  },
  'ls-remote': { does: 'git-read', operands: 'maybe-url', values: { ...TRANSPORT, '-u': 'runs' } },
  clone: { does: 'network', values: { ...TRANSPORT, '-u -c --config --template': 'runs' } },
  push: {
    does: 'push',
    rehearses: '-n --dry-run',
    values: { ...TRANSPORT, '-o --push-option --repo': 'text' },
    flags: { '-f --force --force-with-lease -d --delete --mirror --prune': 'force-push', '--no-verify': 'skip-hooks' },
    when: { ' push .*(?<= )[+:]\\S| push [+:]\\S|\\.(?:mirror=true|push=\\+)': 'force-push' },
  },
  remote: {
    does: 'git-read',
    switches: '-v --verbose',
    commands: { 'show get-url': { does: 'git-read', operands: 'maybe-url' }, 'update prune': 'git-record' },
    otherwise: 'git-config',
  },
  config: {
    special: 'git-config',
    values: { '-f --file --type --default': 'text' },
    switches: '--unset --unset-all --add --replace-all --edit --remove-section --rename-section',
  },
  reflog: {
    ...SHOWS,
    commands: { 'expire delete drop': { does: 'lose-history', rehearses: '--dry-run' } },
    otherwise: SHOWS,
    switches: '-# --all --oneline',
  },
  worktree: {
    commands: {
      list: 'git-read',
      add: { does: 'git-record', operands: 'create text', values: { '-b': 'text', '-B': 'history' } },
      'prune lock unlock repair': 'git-record',
      remove: { does: 'change', flags: { '-f --force': 'destroy' } },
    },
    otherwise: 'change',
  },
  submodule: {
    does: 'git-read',
    switches: '-q --quiet',
    commands: {
      'status summary': 'git-read',
      'init sync': 'git-record',
      update: { does: 'git-edit', flags: { '-f --force': 'destroy', '--remote': 'add-package' } },
      deinit: { does: 'git-config', flags: { '-f --force': 'destroy' } },
      foreach: { does: 'elsewhere', wraps: 0, through: 'shell', switches: '--recursive' },
      add: 'add-package',
    },
  },
  bisect: {
    commands: { log: 'git-read', run: { does: 'git-edit', wraps: 0 }, 'start good bad skip reset new old': 'git-edit' },
  },
  notes: {
    does: 'git-read',
    commands: { 'list show': 'git-read', 'remove prune': 'lose-history' },
    otherwise: 'history',
  },
  lfs: {
    commands: { 'ls-files status env version': 'git-read', push: 'push', 'migrate prune': 'lose-history' },
    otherwise: 'git-config',
  },
  init: { does: 'git-config', operands: 'create' },
  'format-patch': {
    does: 'git-read unpack',
    values: { '-o --output-directory': 'unpack', '--output': 'write' },
    flags: { '--stdout -o --output-directory': { does: 'git-read' } },
  },
  archive: { does: 'git-read', values: { '-o --output': 'write', '--add-file': 'read', '--remote --exec': 'runs' } },
  gc: { does: 'history', when: { '(?:--prune|expire\\w*)=(?:now|all|0)': 'lose-history' } },
  prune: { does: 'lose-history', rehearses: '-n --dry-run' },
  'filter-branch filter-repo': 'lose-history',
  'update-ref': {
    does: 'history',
    flags: { '-d --delete --stdin': 'lose-history' },
    when: { ' refs/heads/': 'lose-history' },
  },
  'read-tree checkout-index': { does: 'git-edit history', flags: { '-u -f --force': 'destroy' } },
  repack: { does: 'history', when: { '-unreachable=now|-expiration=now': 'lose-history' } },
  'update-index replace maintenance': 'history',
  'sparse-checkout bundle rerere': {
    commands: { 'list verify list-heads status diff': 'git-read' },
    otherwise: 'history',
  },
  'credential credential-store credential-osxkeychain credential-manager': 'secret',
  'send-email': 'push',
  'send-pack http-push': { does: 'push', flags: { '-f --force --mirror -d -D': 'force-push' } },
  subtree: { does: 'unknown', when: { ' push .* \\+\\S': 'force-push' } },
  'difftool mergetool gui citool': { does: 'interactive', values: { '-x --extcmd': 'shell' } },
}

export const GIT: Family = {
  git: {
    leadingOptions: true,
    switches:
      '-P --no-pager -p --paginate --no-optional-locks --literal-pathspecs --no-replace-objects --no-advice -v --version',
    values: {
      '-C': 'chdir',
      '-c': 'git-setting',
      '--git-dir --work-tree --namespace': 'elsewhere',
      '--config-env': 'runs',
    },
    flags: { '--exec-path': 'runs', '--bare': 'elsewhere' },
    commands: COMMANDS,
  },
}
