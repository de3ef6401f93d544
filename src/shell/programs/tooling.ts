import type { Family } from './program.ts'

/** What the words of a task's name say about it. The first row with one of them decides. */
export const TASK_NAMES = {
  /** Whole names, with dashes between their words, that a warning word would otherwise spoil. */
  usual: {
    test: 'test-run test-unit-run run-test run-tests run-unit-tests',
    build: 'build-prod build-production build-release release-build assemble-release bundle-release',
    lint: 'pre-commit precommit preflight',
    destroy:
      'db-reset* reset-db* *-db-reset database-reset reset-database db-rollback db-clear db-flush db-fresh migrate-fresh migrate-reset delete-all*',
  },
  /** These count anywhere in the name. */
  warnings: {
    publish: 'deploy* publish* upload push ship promote jib',
    destroy: 'destroy drop dropdb nuke wipe purge teardown truncate erase obliterate undeploy deprovision',
    unknown: `release reset migrate migration* seed db prod production live install uninstall setup bootstrap sync exec run up down kill
      stop delete remove prune send`,
    serve: 'dev start serve server preview watch',
  },
  /** These count as its first or last word. */
  promises: {
    test: 'test tests spec specs e2e unit integration coverage bench benchmark vitest jest pytest',
    format: 'fmt format prettier spotless scalafmt',
    typecheck: 'typecheck typechecks tsc check checks vet clippy mypy',
    lint: 'lint linter eslint biome ruff flake8 ktlint detekt checkstyle knip stylelint oxlint markdownlint pylint pyright rubocop shellcheck spellcheck phpstan psalm credo staticcheck',
    build: 'build compile assemble codegen',
  },
  /** These count only when the name has no other kind of word. */
  hints: {
    test: 'ci verify cov cover',
    format: 'fix tidy',
    typecheck: 'types type static analyze analyse validate',
    lint: 'help style dependencies dependency tree tasks insight projects evaluate effective pom',
    build: 'bundle package jar generate gen docs manifests mocks proto protos openapi typegen',
  },
}

/** Task runners, version managers, and the agents themselves. */
export const TOOLING: Family = {
  'make gmake': {
    special: 'make',
    strict: true,
    switches: '-s -k -B -w -n -i -r --silent --keep-going --always-make --no-print-directory --dry-run',
    joined: '-j --jobs -l',
    values: { '-C --directory': 'chdir', '-f --file --makefile': 'text', '--eval -E': 'runs' },
  },
  just: {
    special: 'just',
    strict: true,
    leadingOptions: true,
    switches: '-q -v',
    flags: { '-l --list --summary --dump -s --show': { special: '' } },
  },
  task: {
    special: 'tasks',
    strict: true,
    switches: '-s --silent -f --force -v -p',
    values: { '-d --dir': 'chdir' },
    flags: { '-l --list -a --list-all': { special: '' } },
  },
  mise: {
    values: { '-C --cd': 'chdir' },
    switches: '-q -v -y',
    commands: {
      'exec x': { wraps: 0, through: 'dashes', values: { '-c --command': 'shell' } },
      'run r': { special: 'mise', leadingOptions: true },
      'ls list current which where doctor version ls-remote outdated registry': 'look',
      tasks: { commands: { 'ls info deps': 'look' } },
      'install i': { does: 'install', operands: 'add-package' },
      env: 'environment',
      implode: 'destroy',
      'use trust upgrade uninstall settings set plugins': 'system',
    },
  },
  asdf: {
    commands: { 'list current which where': 'look', exec: { wraps: 0 } },
    otherwise: { does: 'system', when: { '^ plugin[ -]remove': 'destroy' } },
  },
  hugo: {
    does: 'build',
    values: { '-d --destination': 'clears' },
    commands: { server: 'serve', version: 'look', deploy: 'publish' },
  },
  'charmcraft snapcraft rockcraft': {
    commands: {
      'pack build clean': 'build',
      test: 'test',
      'lint analyse analyze': 'lint',
      'fetch-libs': 'install',
      'version list-lib status revisions': 'query',
      'upload release register publish-lib promote': 'publish',
    },
  },
  'gaffer gaffer-hooks gaffer.cjs gaffer-launcher': {
    commands: {
      'check log why status doctor help': { inert: true },
      'replay dashboard claude': 'agent',
      workers: { commands: { list: 'look', run: 'change' }, otherwise: 'tamper' },
      crew: {
        commands: { 'status windows tasks locks search': 'look', 'post ask reply read add-task notes': 'change' },
        otherwise: 'tamper',
      },
      hooks: { commands: { list: 'look' }, otherwise: 'tamper' },
    },
    otherwise: 'tamper',
  },
  'claude codex gemini': {
    does: 'agent',
    when: {
      '^ (?:plugins?|config|mcp|extensions) (?!list|get)| --(?:dangerously-|yolo|settings|setting-sources|bare)|bypassPermissions':
        'tamper',
    },
    commands: { 'exec review mcp plugin': 'agent' },
    otherwise: 'agent',
  },
}
