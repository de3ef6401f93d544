import type { Family, Program } from './program.ts'
import { REMOVES_ALL, unknownUnless } from './signs.ts'

const INDEXES = { '-i --index-url --extra-index-url --index --default-index -f --find-links': 'add-package' }

const PIP_COMMANDS: Family = {
  'list show freeze check tree index inspect help debug': 'look',
  'install sync': {
    does: 'install',
    operands: 'requirement',
    values: {
      ...INDEXES,
      '-r --requirement -c --constraint': 'requirements',
      '-e --editable': 'requirement',
      '-t --target --prefix --root': 'system',
    },
    flags: { '--user --system --break-system-packages': 'system', '-U --upgrade': 'add-package' },
  },
  uninstall: { does: 'add-package', when: REMOVES_ALL },
  'download wheel compile': 'add-package',
  cache: { commands: { 'list dir info': 'look' }, otherwise: 'system' },
  // An index's address often holds a token.
  config: { commands: { 'list get debug': 'private' }, otherwise: 'system' },
}

const UV_OPTIONS = {
  ...INDEXES,
  '--directory': 'chdir',
  '--project --env-file --config-file': 'handed',
  '--group --extra --only-group --no-group --package -p --python --color': 'version',
  '--with -w --with-requirements --with-editable --from': 'add-package',
}
const UV_SWITCHES =
  '-q --quiet -v --frozen --locked --offline --no-sync --no-cache --no-dev --dev --all-extras --all-groups --all-packages --active --isolated --no-project'
const TOOL_RUNNER: Program = {
  does: 'add-package',
  wraps: 0,
  through: 'pypi',
  values: UV_OPTIONS,
  switches: UV_SWITCHES,
}
const RUN: Program = { wraps: 0, through: 'python' }
const CHECKS = { '--check --check-only --diff': { does: 'lint' } }

const PROJECT_COMMANDS: Family = {
  run: RUN,
  'install sync': {
    does: 'install',
    operands: 'add-package',
    values: { '--with --without --only -E --extras -G': 'text' },
    flags: { '--system': 'system' },
  },
  lock: 'install',
  build: { does: 'build', values: { '-o --output -d --dest': 'clears' } },
  test: 'test',
  fmt: 'format',
  'show list check graph info about': 'look',
  env: { commands: { 'info list show': 'look' }, otherwise: 'system' },
  'add remove update uninstall': 'add-package',
  publish: 'publish',
}

export const PYTHON: Family = {
  'python pypy py': {
    special: 'interpreter',
    leadingOptions: true,
    values: { '-c': 'code', '-m': 'module', '-W -X': 'text' },
    flags: { '-V': { does: 'look', special: '' }, '-i': 'interactive' },
  },
  pip: {
    switches: '-q -v -V --no-cache-dir --disable-pip-version-check',
    values: { '--python --proxy': 'runs', '--log': 'edit' },
    commands: PIP_COMMANDS,
  },
  uv: {
    values: UV_OPTIONS,
    switches: `${UV_SWITCHES} -V`,
    commands: {
      run: { ...RUN, flags: { '-m --module': { through: 'pypi' } } },
      'sync lock': { does: 'install', flags: { '-U --upgrade -P --upgrade-package': 'add-package' } },
      venv: { does: 'install', operands: 'clears' },
      'tree help': 'look',
      version: { operands: 'add-package', flags: { '--bump': 'add-package' } },
      export: { values: { '-o --output-file': 'output' } },
      build: { does: 'build', values: { '-o --out-dir': 'output' } },
      format: 'format',
      pip: { commands: PIP_COMMANDS },
      tool: { commands: { run: TOOL_RUNNER, 'list dir': 'look' }, otherwise: 'system' },
      'python cache self': { commands: { 'list find dir version': 'look' }, otherwise: 'system' },
      'add remove init': 'add-package',
      publish: 'publish',
    },
  },
  uvx: TOOL_RUNNER,
  pipx: { commands: { run: TOOL_RUNNER, list: 'look' }, otherwise: { does: 'system', when: REMOVES_ALL } },
  'poetry pdm pipenv hatch rye pixi': {
    values: { '-C --directory': 'chdir' },
    switches: '-q -v -n --no-interaction',
    commands: PROJECT_COMMANDS,
  },
  'conda mamba micromamba': {
    commands: {
      'list info search activate deactivate': 'look',
      run: { wraps: 0, switches: '--no-capture-output', values: { '-n --name': 'text' } },
      'remove uninstall': { does: 'system', flags: { '--all': 'destroy' } },
      env: {
        commands: { 'list export': { values: { '-f --file': 'write' } }, remove: 'destroy' },
        otherwise: 'system',
      },
    },
    otherwise: 'system',
  },
  pyenv: {
    commands: { 'versions version which root prefix': 'look', 'uninstall virtualenv-delete': 'destroy' },
    otherwise: 'system',
  },
  'venv virtualenv': {
    does: 'install',
    operands: 'create',
    values: { '-p --python --prompt': 'version' },
    flags: { '--clear': { operands: 'clears' } },
  },
  'pytest py.test': {
    does: 'test',
    values: {
      '-k -m -n -W -p --tb --maxfail --deselect': 'text',
      '--cov-report': 'maybe-output',
      '--basetemp': 'clears',
      '--junitxml --junit-xml --log-file --html --debug': 'output',
      '-o --override-ini': 'text',
    },
    flags: { '--pastebin': 'network', '--pdb': 'interactive' },
    when: { '[ =](?:addopts|cache_dir|log_file)=': 'runs' },
  },
  doctest: { does: 'test', operands: 'test-file', values: { '-o --option': 'text' } },
  'unittest nose2 behave': { does: 'test', values: { '-k -p': 'text' } },
  tox: {
    special: 'tasks',
    implied: 'test',
    values: { '-e': 'task', '-c --workdir': 'handed', '-x --override': 'runs' },
    flags: { '-l -a --listenvs': { special: '' } },
    when: { '^ (?:exec|e) ': 'runs' },
  },
  nox: {
    special: 'tasks',
    implied: 'test',
    values: { '-s -e --session --sessions': 'task', '-f': 'handed' },
    flags: { '-l --list': { special: '' } },
  },
  coverage: {
    commands: {
      run: {
        special: 'interpreter',
        leadingOptions: true,
        values: { '-m': 'module', '--source --include --omit --rcfile': 'text', '--data-file': 'output' },
      },
      'report html xml json lcov combine erase': {
        does: 'lint',
        values: { '-o -d --data-file': 'output', '--include --omit': 'text' },
      },
    },
  },
  ruff: {
    values: { '--config': 'handed', '-o --output-file': 'output', '--select --ignore': 'text' },
    commands: {
      check: { does: 'lint', flags: { '--fix --fix-only --add-noqa': { does: 'format' } } },
      format: { does: 'format', flags: CHECKS },
      'rule config linter version help': 'look',
      clean: 'lint',
    },
    otherwise: 'lint',
  },
  'black isort autopep8 yapf autoflake pyupgrade docformatter': {
    does: 'format',
    flags: CHECKS,
    values: { '-l --line-length --profile --exclude': 'text' },
  },
  'mypy pyright basedpyright pytype ty pyrefly': {
    does: 'typecheck',
    values: { '--python-executable': 'runs' },
    flags: { '--install-types': 'add-package' },
  },
  'flake8 pylint pyflakes pycodestyle pydocstyle bandit vulture radon codespell yamllint ansible-lint sqlfluff pip-audit deptry lint-imports interrogate djlint py_compile compileall':
    {
      does: 'lint',
      values: { '--init-hook': 'runs', '--output --output-file': 'output' },
      flags: { '--fix -w --write-changes': { does: 'format' } },
    },
  'json.tool': { operands: 'read write', values: { '--indent': 'text' } },
  'http.server uvicorn gunicorn streamlit jupyter fastapi': 'serve',
  'pre-commit prek': {
    commands: {
      run: { does: 'format', operands: 'text' },
      'validate-config validate-manifest sample-config': 'look',
      'install uninstall': 'git-hooks',
      'autoupdate try-repo': 'add-package',
    },
  },
  flask: { commands: { run: 'serve', routes: 'lint', db: unknownUnless(' (?:downgrade|drop)') } },
  'sphinx-build': { does: 'build', values: { '-b -M -D -c -j -t': 'text' }, operands: 'handed output handed' },
  mkdocs: {
    commands: {
      build: { does: 'build', values: { '-d --site-dir': 'clears' } },
      serve: 'serve',
      'gh-deploy': 'publish',
    },
  },
  maturin: { commands: { 'build develop': 'build', 'publish upload': 'publish' } },
  twine: { commands: { check: 'lint' }, otherwise: 'publish' },
  'manage.py django-admin': {
    commands: {
      test: 'test',
      'check showmigrations sqlmigrate': 'lint',
      makemigrations: 'build',
      runserver: 'serve',
      'shell shell_plus': { does: 'unknown', special: 'snippet' },
      'flush reset_db reset_schema sqlflush': 'destroy',
      migrate: { does: 'change', when: { ' zero\\b': 'destroy' } },
    },
  },
}

/** What inline Python may use and still be allowed. See specials/python.ts. */
export const PLAIN_PYTHON = {
  modules:
    'json sys re math collections itertools functools datetime textwrap statistics csv base64 hashlib time decimal pprint ast tomllib yaml uuid random pathlib string unicodedata struct difflib plistlib',
  members: `load loads dump dumps safe_load safe_load_all literal_eval parse JSONDecodeError stdin stdout stderr argv exit version version_info
    executable platform read readline readlines write writelines close flush get items keys values setdefault update pop append extend insert
    remove add sort reverse copy count index find rfind split rsplit splitlines partition rpartition join strip lstrip rstrip lower upper
    title capitalize replace startswith endswith ljust rjust center zfill isdigit isalpha isspace encode decode hex removeprefix removesuffix
    match search fullmatch findall finditer sub subn compile escape group groups groupdict start end span I M S DOTALL MULTILINE IGNORECASE
    Counter defaultdict OrderedDict deque most_common chain groupby islice product reduce sqrt floor ceil log log2 log10 pi mean median stdev
    datetime date timedelta timezone utc now today fromtimestamp fromisoformat isoformat strftime strptime timestamp total_seconds time
    reader DictReader b64decode b64encode urlsafe_b64decode sha256 sha1 md5 hexdigest dedent indent fill pprint Decimal uuid4 randint choice
    union intersection difference utcnow year month day hour minute days seconds name normalize category pack unpack
    unified_diff ascii_letters digits isupper islower isalnum casefold expandtabs fromhex`,
  forbidden:
    'import from case Path eval exec compile open getattr setattr delattr globals locals vars breakpoint help super memoryview license',
}
