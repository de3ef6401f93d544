import type { Family, Program } from './program.ts'

const FILTER: Program = { operands: 'read', prints: 'lines' }
const GIVEN_PATTERN = { '-e --regexp -f --file': { operands: 'read' } }
const SEARCH_OUTPUT = {
  '-l -L --files-with-matches --files-without-match': { prints: 'names' },
  '-c --count': { prints: 'count' },
  '-n --line-number': { prints: 'numbered' },
  '-o --only-matching -H -b': { prints: '' },
}

/** Programs that print, search and transform text. */
export const TEXT: Family = {
  'echo printf': { inert: true, special: 'echo' },
  'true false : sleep wait': { inert: true, prints: 'nothing' },
  'test [': { inert: true, prints: 'nothing', when: { ' -v ': 'runs' } },
  pwd: { inert: true },
  'seq expr': { inert: true },
  'yes tr factor cal ncal clear tput bc numfmt': { inert: true },
  cat: { operands: 'read', shows: true, special: 'cat' },
  'head tail': { ...FILTER, shows: true, values: { '-n --lines -c --bytes -s --sleep-interval --pid': 'text' } },
  tac: FILTER,
  wc: { operands: 'read', prints: 'count', values: { '--files0-from': 'runs' } },
  'nl rev fold fmt expand unexpand column paste join comm cmp pr tsort od hexdump strings zcat bzcat xzcat zstdcat col colrm':
    { operands: 'read' },
  'md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum cksum sum': { operands: 'read' },
  cut: {
    operands: 'read',
    prints: 'field',
    values: { '-d --delimiter -f --fields -c --characters -b --bytes': 'text' },
  },
  sort: {
    ...FILTER,
    values: {
      '-o --output': 'write',
      '-k --key -t --field-separator -S --buffer-size --parallel': 'text',
      '-T --temporary-directory': 'create',
      '--compress-program --files0-from': 'runs',
    },
  },
  uniq: {
    operands: 'read write',
    prints: 'lines',
    values: { '-f -s -w': 'text' },
    flags: { '-c --count': { prints: '' } },
  },
  shuf: { operands: 'read', values: { '-o --output': 'write', '-n -i': 'text' } },
  xxd: { operands: 'read write', values: { '-l -s -c -g -o -n -len -cols -seek': 'text' }, longOptions: true },
  'base64 base32': {
    operands: 'read',
    values: { '-o --output': 'write', '-i --input': 'read', '-w -b': 'text' },
    flags: { '-d -D --decode': { prints: 'decoded' } },
  },
  iconv: { operands: 'read', values: { '-o --output': 'write', '-f -t --from-code --to-code': 'text' } },
  'diff colordiff diff3': {
    operands: 'read',
    shows: true,
    values: {
      '-x --exclude -I -L --label -U -C -W': 'text',
      '--from-file --to-file': 'read',
      '--diff-program': 'runs',
    },
    flags: { '-r --recursive': { operands: 'search' }, '-q --brief': { shows: false } },
  },
  'less more': {
    operands: 'read',
    values: { '-o -O --log-file --LOG-FILE': 'write', '-k --lesskey-src --lesskey-content --lesskey-file': 'runs' },
    when: { ' \\+[^G\\d]': 'runs' },
  },
  'bat batcat': {
    operands: 'read',
    values: {
      '-l --language -r --line-range --style --theme --paging --color': 'text',
      '--pager --config-file': 'runs',
    },
    when: { '^ cache| --generate': 'system' },
  },
  'grep egrep fgrep zgrep ggrep': {
    special: 'search',
    operands: 'text read',
    prints: 'lines',
    values: {
      '-e --regexp -A -B -C -m --after-context --before-context --context --max-count -D --label': 'text',
      '--exclude --exclude-dir': 'text',
      '--include': 'named',
      '-f --file --exclude-from': 'read',
      '-d --directories': 'runs',
    },
    flags: {
      ...GIVEN_PATTERN,
      ...SEARCH_OUTPUT,
      '-r -R --recursive --dereference-recursive': { implied: '.', recursive: true },
    },
  },
  rg: {
    special: 'search',
    operands: 'text read',
    implied: '.',
    recursive: true,
    values: {
      '-e --regexp -A -B -C -m -M -j -d -E -r -t -T --type --type-not --type-add --replace --max-count --max-depth':
        'text',
      '--context --after-context --before-context --color --colors --sort --sortr --max-columns --max-filesize': 'text',
      '-g --glob --iglob': 'named',
      '-f --file --ignore-file': 'read',
      '--pre --hostname-bin': 'runs',
    },
    flags: { ...GIVEN_PATTERN, ...SEARCH_OUTPUT, '--files': { operands: 'list', prints: 'names' } },
  },
  'ag ack': {
    special: 'search',
    operands: 'text read',
    implied: '.',
    recursive: true,
    values: { '-A -B -C -G -m --ignore': 'text', '--pager --ackrc --output': 'runs' },
  },
  'ast-grep': {
    does: 'lint',
    flags: { '-U --update-all': { does: 'format' } },
    values: { '-p --pattern -r --rewrite -l --lang': 'text' },
  },
  'sed gsed': {
    special: 'sed',
    joined: '-i -I --in-place',
    values: { '-e --expression -l --line-length': 'text', '-f --file': 'runs' },
    flags: { '-e --expression': 'look' },
  },
  'awk gawk mawk nawk': {
    special: 'awk',
    shows: true,
    strict: true,
    leadingOptions: true,
    switches: '--posix --csv -b -P',
    values: {
      '-F --field-separator -v --assign -e --source -i --include': 'text',
      '-f --file -E --exec -l --load': 'runs',
    },
  },
  sd: { operands: 'text text edit', values: { '-f --flags -n': 'text' } },
  'jq gojq jaq': {
    operands: 'text read',
    values: { '--arg --argjson': 'text text', '--slurpfile --rawfile': 'text read', '--indent': 'text', '-L': 'list' },
    flags: { '-f --from-file': { operands: 'read' }, '-i --in-place': { operands: 'text edit' } },
    when: { '(?<![\\w."$-])env\\b(?!["\\w./-]\\w*\\.json|["-])|\\$ENV\\b': 'environment' },
  },
  yq: {
    operands: 'data-file read',
    values: {
      '-o --output-format -p --input-format -I --indent': 'text',
      '-s --split-exp --from-file --expression': 'runs',
    },
    flags: { '-i --inplace --in-place': { operands: 'text edit' } },
    when: {
      '(?<![\\w.])(?:str)?env(?:subst)?\\b(?!["./-])|\\$ENV\\b': 'environment',
      '\\b(?:load\\w*|system|eval)\\s*\\(': 'runs',
      // In place, an expression that only picks something leaves nothing else of the file.
      '^(?=.* (?:-i|--in-?place)\\b)(?:(?!.*(?:=|del\\(|sort))|.* (?:-n|--null-input)\\b)': 'change',
    },
  },
  'gron csvcut csvlook csvstat csvgrep': {
    operands: 'read',
    values: { '-c -d -m -r': 'text' },
    when: { '://': 'network' },
  },
  xmllint: {
    operands: 'read',
    when: { '://': 'network' },
    longOptions: true,
    values: { '-o -output': 'write', '-xpath': 'text' },
    flags: { '-shell': 'interactive' },
  },
  pdftotext: {
    operands: 'read write',
    when: { '\\.pdf$': 'unpack' },
    longOptions: true,
    values: { '-f -l -enc': 'text' },
  },
  'pdfinfo identify ffprobe mediainfo': {
    operands: 'read',
    longOptions: true,
    values: { '-o -write': 'write', '-v -of -show_entries -print_format -format -select_streams': 'text' },
    when: { '://': 'network' },
  },
  'cloc tokei scc': {
    operands: 'list',
    implied: '.',
    values: { '--out --report-file --output': 'write', '-o': 'output', '--extract-with': 'runs' },
    when: { ' --vcs[ =](?!git(?: |$))': 'runs' },
  },
  'nm objdump readelf size otool c++filt addr2line': { operands: 'read', values: { '--plugin': 'runs' } },
  fzf: {
    does: 'interactive',
    values: { '-f --filter -q --query -d --delimiter -n --nth': 'text' },
    flags: { '-f --filter': { does: 'look' } },
    when: { '--(?:preview|bind|listen|history|with-shell|info-command)': 'runs' },
  },
  envsubst: 'environment',
  'vi vim nvim nano emacs ed ex code cursor subl': { does: 'interactive', operands: 'edit', special: 'snippet' },
  pandoc: { does: 'unknown', values: { '-o --output': 'write' } },
}
