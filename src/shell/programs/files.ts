import type { Family, Program } from './program.ts'
import { unknownUnless } from './signs.ts'

const TRANSFER = { '-t --target-directory -S --suffix': 'text' }
const TRANSFER_SWITCHES =
  '--no-clobber --force --recursive --archive --link --symbolic-link --symbolic --no-target-directory --parents'

/** Replaces each file with a packed or unpacked one, unless told to print. */
const COMPRESSOR: Program = {
  special: 'compress',
  switches: '--decompress --uncompress --force',
  values: { '-S --suffix': 'runs', '-o': 'write' },
  flags: {
    '-r --recursive -N --name -F --format --files --rm': 'runs',
    '-c --stdout --to-stdout -l --list -t --test': { does: 'look', operands: 'read', special: '' },
  },
}

/** Programs that list, copy, pack and delete files. */
export const FILES: Family = {
  'ls ll la dir vdir exa eza lsd': {
    operands: 'list',
    implied: '.',
    prints: 'entries',
    values: { '-I --ignore --ignore-glob': 'text' },
  },
  tree: {
    operands: 'list',
    implied: '.',
    values: { '-L -I -P --filelimit --charset': 'text', '-o': 'write' },
    flags: { '-R': 'runs' },
  },
  'du dust': {
    operands: 'measure',
    flags: { '-L -H -D --dereference --dereference-args': { operands: 'list' } },
    implied: '.',
    values: { '-d --max-depth --exclude -t -B': 'text', '--files0-from': 'read' },
  },
  stat: { operands: 'list', values: { '-c --format --printf': 'text' } },
  file: { operands: 'list', values: { '-f --files-from -m --magic-file': 'read' }, flags: { '-C --compile': 'runs' } },
  'getfacl lsattr namei': { operands: 'list' },
  'dirname basename realpath readlink': { inert: true, special: 'path-part' },
  'find gfind': { inert: true, special: 'find' },
  'fd fdfind': {
    special: 'fd',
    switches: '-x -X --exec --exec-batch',
    values: {
      '-e --extension -t --type -E --exclude -d --max-depth --min-depth -S --size -j --search-path': 'text',
      '--changed-within --changed-before --max-results -c --color -o --owner': 'text',
      '--base-directory -C': 'chdir',
    },
  },
  mkdir: { operands: 'create', values: { '-m --mode': 'text' } },
  touch: { operands: 'create', values: { '-t -d --date': 'text', '-r --reference': 'list' } },
  mktemp: { special: 'mktemp', joined: '--tmpdir', values: { '-p --suffix': 'text' } },
  mkfifo: { operands: 'create', values: { '-m': 'text' } },
  // It removes only what is empty, unless it is Windows' own.
  rmdir: { operands: 'edit', when: { ' /s\\b': 'destroy' } },
  'srm wipe': { does: 'destroy', operands: 'delete' },
  'rm grm unlink trash trash-put': { operands: 'delete', flags: { '-r -R --recursive': { recursive: true } } },
  shred: {
    does: 'destroy',
    operands: 'write',
    values: { '-n --iterations -s --size': 'text' },
    flags: { '-u --remove': { operands: 'delete' } },
  },
  truncate: { operands: 'write', values: { '-s --size -r --reference': 'text' } },
  tee: { operands: 'write', special: 'tee', flags: { '-a --append': { operands: 'edit' } } },
  sponge: { special: 'sponge' },
  cp: { special: 'copy', values: TRANSFER, switches: TRANSFER_SWITCHES },
  install: {
    special: 'copy',
    values: { ...TRANSFER, '-m --mode -o -g': 'text', '--strip-program': 'runs' },
    flags: { '-d --directory': { special: '', operands: 'create' } },
  },
  mv: { special: 'move', values: TRANSFER, switches: TRANSFER_SWITCHES },
  ln: { special: 'link', values: TRANSFER, switches: TRANSFER_SWITCHES },
  // A mode such as `-x` looks like an option, so the first operand may be a file.
  chmod: {
    operands: 'mode attributes',
    flags: { '-R --recursive': 'system' },
    when: {
      ' (?:[ugoa]*[+=][rwx]*s|[2467][0-7]{3}\\b|0?777 |[ao]\\+r?w)': 'system',
      '^(?=.* (?:-\\w*R|--recursive)).* (?:0?(?:777|666|000)|a\\+rwx|[ao]\\+w) ': 'weaken',
    },
  },
  'chown chgrp chattr chflags setfacl': {
    does: 'system',
    operands: 'text attributes',
    flags: { '-i -a -b -k --reference': { operands: 'attributes' } },
    when: { ' (?:-\\w*R|--recursive) .* /(?:etc|usr|var|srv|opt|bin|lib|boot)\\b': 'weaken' },
  },
  dd: { special: 'dd' },
  'split csplit': { does: 'unpack', operands: 'read unpack', values: { '-l -b -n -a -C': 'text', '--filter': 'runs' } },
  patch: {
    does: 'unpack',
    operands: 'edit read',
    values: { '-i --input': 'read', '-d --directory': 'chdir', '-p': 'text', '-o --output': 'write' },
    flags: { '--dry-run': { does: 'look', operands: 'read' }, '-R --reverse': 'reverse-patch' },
  },
  'dos2unix unix2dos': { operands: 'edit', values: { '-n --newfile': 'read write' } },
  rsync: {
    special: 'sync',
    switches: '--delete --dry-run --remove-source-files',
    values: {
      '--exclude --include -f --filter --chmod --port --timeout --bwlimit': 'text',
      '--exclude-from --include-from': 'read',
      '-e --rsh --rsync-path --files-from --write-batch --only-write-batch --read-batch': 'runs',
      '--log-file --backup-dir -T --temp-dir --partial-dir': 'edit',
    },
    flags: { '-R --relative --daemon': 'runs' },
  },
  'tar gtar bsdtar': {
    special: 'tar',
    switches: '--create --extract --get --append --update --delete --remove-files --list --to-stdout',
    values: {
      '-f --file -C --directory --exclude --strip-components': 'text',
      '-X --exclude-from': 'read',
      '--index-file -g --listed-incremental --volno-file': 'write',
      '-I --use-compress-program --to-command --checkpoint-action -F --info-script --new-volume-script': 'runs',
      '--rsh-command --rmt-command -T --files-from': 'runs',
    },
    flags: { '-P --absolute-names': 'runs' },
  },
  'gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd pigz brotli': COMPRESSOR,
  lz4: { ...COMPRESSOR, operands: 'text write' },
  zip: {
    operands: 'edit search',
    values: { '-x -i': 'text', '-TT --unzip-command': 'runs', '-O --output-file --out': 'write' },
    flags: { '-m --move': { operands: 'edit delete' }, '-d --delete': 'destroy', '-@': 'runs' },
  },
  unzip: { special: 'unzip', operands: 'read text', values: { '-d -x -P': 'text' } },
  zipinfo: { operands: 'read text' },
  '7z 7za 7zz 7zr': {
    longOptions: true,
    commands: { 'l t h': { operands: 'read text' }, 'i b': 'look', d: 'destroy' },
    otherwise: 'change',
    flags: { '-sdel': 'destroy' },
  },
  rar: unknownUnless('^ [dm] | -d[fw]\\b'),
  'fdupes jdupes': unknownUnless(' -[a-z]*d'),
  'tmpwatch tmpreaper trash-empty trash-rm bleachbit': 'destroy',
  cpio: unknownUnless(' -[a-z]*u| --unconditional'),
  gio: unknownUnless(' --empty'),
  'rename prename': unknownUnless(' (?:-f|--force)\\b'),
  mogrify: unknownUnless('^(?!.* -(?:path|format) ).* -(?:resize|crop|strip|quality|thumbnail)\\b'),
  exiftool: unknownUnless(' -(?:overwrite|delete)_original'),
  logrotate: unknownUnless(' (?:-f|--force)\\b'),
}
