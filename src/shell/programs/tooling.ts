import type { Family } from './program.ts'

/** What a word in a task's name promises. The first row with a word of the name decides. */
export const TASK_NAMES = {
  publish: 'deploy* publish* release* upload push ship promote',
  destroy: 'destroy drop nuke wipe purge teardown',
  unknown: 'reset migrate migration* seed db prod production live install uninstall setup bootstrap sync exec run up down kill stop delete remove prune',
  serve: 'dev start serve server preview watch',
  test: 'test* spec specs e2e unit integration cov cover coverage bench* vitest jest pytest verify ci',
  format: 'fmt format* prettier fix tidy',
  typecheck: 'typecheck* types type tsc check* vet clippy mypy static analyze analyse validate',
  lint: 'lint* eslint biome ruff style flake8 ktlint* detekt spotless* checkstyle dependencies dependency tasks',
  build: 'build* compile* assemble* bundle package jar generate gen codegen docs',
}

/** Task runners, version managers, general linters, and the agents themselves. */
export const TOOLING: Family = {
  'make gmake': {
    special: 'make',
    strict: true,
    switches: '-s -k -B -w -n -i -r --silent --keep-going --always-make --no-print-directory --dry-run',
    joined: '-j --jobs -l',
    values: { '-C --directory': 'chdir', '-f --file --makefile': 'text', '--eval -E': 'runs' },
  },
  just: { special: 'just', strict: true, leadingOptions: true, switches: '-q -v', flags: { '-l --list --summary --dump -s --show': { special: '' } } },
  task: { special: 'tasks', strict: true, switches: '-s --silent -f --force -v -p', values: { '-d --dir': 'chdir' }, flags: { '-l --list -a --list-all': { special: '' } } },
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
      'use trust upgrade uninstall settings set plugins': 'system',
    },
  },
  asdf: { commands: { 'list current which where': 'look', exec: { wraps: 0 } }, otherwise: 'system' },
  'shellcheck hadolint actionlint tflint tfsec checkov vale typos zizmor kubeconform kube-linter luacheck': 'lint',
  'shfmt stylua nixfmt alejandra': { does: 'format' },
  taplo: { commands: { 'fmt format': 'format', 'lint check': 'lint' } },
  bats: 'test',
  hugo: { does: 'build', values: { '-d --destination': 'clears' }, commands: { server: 'serve', version: 'look', deploy: 'publish' } },
  'charmcraft snapcraft rockcraft': {
    commands: { 'pack build clean': 'build', test: 'test', 'lint analyse analyze': 'lint', 'fetch-libs': 'install', 'version list-lib status revisions': 'query', 'upload release register publish-lib promote': 'publish' },
  },
  'gaffer gaffer-hooks gaffer.cjs': {
    commands: {
      'check log why status doctor help': { inert: true },
      'replay dashboard claude mcp': 'unknown',
      workers: { commands: { list: 'look', run: 'unknown' }, otherwise: 'tamper' },
      hooks: { commands: { list: 'look' }, otherwise: 'tamper' },
    },
    otherwise: 'tamper',
  },
  'claude codex gemini': {
    does: 'agent',
    when: {
      '^ (?:plugins?|config|mcp|extensions) (?!list|get)| --(?:dangerously-|yolo|settings|setting-sources|bare)|bypassPermissions': 'tamper',
    },
    commands: { 'exec review mcp plugin': 'agent' },
    otherwise: 'agent',
  },
}
