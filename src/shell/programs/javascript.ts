import type { Family, Program } from './program.ts'
import { OWN_PROGRAM } from './signs.ts'

const WORKSPACES = { '--prefix -C --dir --cwd': 'chdir', '--filter -F --workspace': 'text' }
const STEERING = { '--registry --userconfig --globalconfig --script-shell --node-options --use-yarnrc --shell': 'runs' }
const QUIET = '-s --silent -q --quiet --if-present --workspaces -ws -r --recursive --parallel --stream --bun --verbose'

const INSTALL: Program = {
  special: 'install',
  flags: { '-g --global --location': 'system' },
  values: { '--omit --include --loglevel --reporter': 'text' },
}
const LIFECYCLE: Program = { special: 'lifecycle' }
const SCRIPT: Program = { special: 'script', leadingOptions: true }
const RUNNER: Program = {
  wraps: 0,
  through: 'npm',
  switches: '-y --yes --no --no-install --bun -q --quiet --silent --offline --prefer-offline',
  values: { '-p --package': 'add-package', '-c --call': 'shell' },
}

const PACKAGE_COMMANDS: Family = {
  'install i ci clean-install': INSTALL,
  'run run-script': SCRIPT,
  'test t tst start': LIFECYCLE,
  'exec x': RUNNER,
  dlx: { ...RUNNER, does: 'add-package' },
  'ls list ll la why explain outdated view info show v search root prefix bin fund licenses query help doctor ping whoami':
    {
      does: 'look',
      operands: 'maybe-url',
    },
  audit: {
    commands: { fix: 'add-package', signatures: 'look' },
    switches: '--json --production --prod',
    values: { '--audit-level --omit': 'text' },
    flags: { '--fix': 'add-package' },
  },
  'config c': { commands: { 'get list ls': { when: { 'auth|token|password': 'secret' } } }, otherwise: 'system' },
  pkg: { commands: { get: 'look' }, otherwise: 'add-package' },
  pack: { does: 'build', operands: 'add-package', values: { '--pack-destination': 'unpack' } },
  'add remove rm uninstall un update up upgrade link unlink dedupe prune rebuild create init': {
    does: 'add-package',
    when: { gaffer: 'tamper' },
  },
  'publish version deploy login logout adduser': 'publish',
  'dist-tag owner access team': { does: 'publish', when: { ' (?:rm|remove|revoke|destroy) ': 'destroy' } },
  'unpublish deprecate': 'destroy',
  token: 'secret',
  'cache store': { commands: { 'ls dir path status': 'look' }, otherwise: 'system' },
}

const MANAGER: Program = {
  values: { ...WORKSPACES, ...STEERING },
  switches: `${QUIET} -v -w -g --global`,
  commands: { ...PACKAGE_COMMANDS, ci: LIFECYCLE },
  otherwise: SCRIPT,
}
const FIXES = { '--fix --write --apply --apply-unsafe': { does: 'format' } }
const CONFIG = { '-c --config': 'handed' }
const TESTER: Program = {
  does: 'test',
  switches: '--coverage -o',
  values: {
    ...CONFIG,
    '-t --testNamePattern -g --grep --testPathPattern': 'text',
    '--outputFile --output': 'output',
    '--coverageDirectory': 'clears',
  },
}
const OUTPUTS = { '--outDir --outdir --out-dir --dist-dir -d': 'clears', '--outfile --outFile -o': 'output' }

const framework = (commands: Family = {}): Program => ({
  values: OUTPUTS,
  commands: {
    'build generate export prepare sync typegen clear': 'build',
    'dev start serve preview watch': 'serve',
    lint: 'lint',
    'check typecheck': 'typecheck',
    test: 'test',
    info: 'look',
    deploy: 'publish',
    ...commands,
  },
})

export const JAVASCRIPT: Family = {
  npm: {
    ...MANAGER,
    values: { ...WORKSPACES, ...STEERING, '-w --loglevel': 'text' },
    commands: { ...PACKAGE_COMMANDS, 'run run-script': { special: 'script' } },
    otherwise: 'unknown',
  },
  pnpm: MANAGER,
  yarn: {
    ...MANAGER,
    special: 'install',
    flags: { '-v': { special: '' } },
    switches: `${QUIET} --frozen-lockfile --immutable`,
    commands: {
      ...PACKAGE_COMMANDS,
      ci: LIFECYCLE,
      // Unlike npm, it doesn't hide tokens.
      config: { commands: { get: { when: { 'auth|token|password': 'secret' } } }, otherwise: 'private' },
      'global npm': { does: 'publish', when: { ' (?:tag|owner) remove ': 'destroy' } },
      workspaces: {
        commands: {
          'list info': 'look',
          foreach: {
            special: 'foreach',
            leadingOptions: true,
            values: { '--from --include --exclude -j --jobs': 'text' },
          },
        },
      },
      workspace: { special: 'workspace', leadingOptions: true },
    },
  },
  bun: {
    ...MANAGER,
    values: { ...WORKSPACES, '-e --eval -p --print': 'code', '-r --preload': 'runs' },
    special: 'interpreter',
    commands: {
      ...PACKAGE_COMMANDS,
      test: TESTER,
      exec: { does: 'runs', operands: 'shell' },
      build: { does: 'build', values: OUTPUTS },
      pm: { commands: { 'ls bin hash': 'look' } },
    },
    flags: { '-v': { special: '' } },
  },
  'npx bunx': RUNNER,
  pnpx: { ...RUNNER, does: 'add-package' },
  'node nodejs tsx ts-node': {
    special: 'interpreter',
    leadingOptions: true,
    values: {
      '-e --eval -p --print': 'code',
      '-r --require --import --loader': 'preload',
      '--env-file': 'handed',
      '--cpu-prof-name --heap-prof-name --redirect-warnings': 'write',
      '--run': 'runs',
    },
    flags: {
      '--test': { does: 'test', special: '', operands: 'test-file' },
      '-c --check': { does: 'lint', special: '' },
      '-v': { does: 'look', special: '' },
    },
    when: { 'data:': 'runs' },
  },
  deno: {
    commands: {
      'test bench': 'test',
      check: 'typecheck',
      lint: 'lint',
      fmt: 'format',
      'info doc': 'look',
      task: SCRIPT,
      run: { does: 'unknown', when: OWN_PROGRAM },
      eval: { does: 'unknown', special: 'snippet' },
      install: INSTALL,
      'add remove': 'add-package',
      'publish deploy': 'publish',
    },
    when: { '://| (?:npm|jsr):': 'network' },
  },
  'tsc tsgo vue-tsc svelte-check': {
    does: 'build',
    values: { '--outDir --declarationDir --outFile': 'output', '-p --project': 'handed' },
    flags: { '--noEmit': { does: 'typecheck' }, '-v': { does: 'look' } },
  },
  'jest mocha ava tap jasmine karma uvu': TESTER,
  // `list --json` takes the word after it for a file to write.
  vitest: { ...TESTER, when: { '^ list\\b.* --json[ =][^-]': 'change' } },
  'c8 nyc': { does: 'test', wraps: 0, switches: '--all --check-coverage', values: { '-r --reporter': 'text' } },
  playwright: {
    commands: {
      test: { ...TESTER, values: { ...TESTER.values, '--output': 'clears' } },
      'install install-deps': 'add-package',
      'show-report codegen open': 'interactive',
    },
  },
  cypress: { commands: { run: { does: 'test', flags: { '--record': 'publish' } }, open: 'interactive' } },
  'eslint oxlint stylelint standard xo markdownlint markdownlint-cli2 cspell knip depcheck madge publint attw commitlint jscpd tsd ts-prune html-validate':
    {
      does: 'lint',
      values: { ...CONFIG, '-o --output-file': 'output', '--rule --ext --format -f --ignore-pattern': 'text' },
      flags: { ...FIXES, '--init --allow-remove-files': 'unknown' },
    },
  'prettier oxfmt': {
    does: 'lint',
    operands: 'read',
    values: { '--config --ignore-path --plugin': 'handed', '--parser': 'text' },
    flags: { '-w --write': { does: 'format', operands: 'tidy' } },
  },
  'biome @biomejs/biome dprint': {
    flags: FIXES,
    commands: { 'check lint ci format': 'lint', fmt: 'format', 'version explain rage': 'look' },
  },
  sass: { does: 'build', operands: 'handed output' },
  'esbuild rollup rolldown webpack tsup tsdown swc babel unbuild postcss tailwindcss typedoc': {
    does: 'build',
    values: { ...OUTPUTS, '--file': 'output' },
    when: { '^ serve| --serve': 'serve', '--onSuccess': 'runs' },
  },
  tauri: framework(),
  vite: { ...framework(), does: 'serve' },
  'next nuxt nuxi astro svelte-kit remix react-router react-scripts gatsby docusaurus vitepress parcel ng nest vue-cli-service storybook expo':
    framework(),
  'turbo nx lerna': {
    special: 'monorepo',
    values: { '--filter -F --scope --projects -p --concurrency --base': 'text', '-t --target --targets': 'task' },
    commands: { 'run run-many affected': { special: 'monorepo' }, 'ls list query show': 'look' },
    otherwise: { special: 'monorepo', operands: 'text' },
  },
  'run-s run-p npm-run-all': { operands: 'npm-script' },
  concurrently: { operands: 'shell', values: { '-n --names -c --prefix-colors -s --success -p --prefix': 'text' } },
  'cross-env': { wraps: 0, through: 'assignments' },
  dotenv: { wraps: 0, does: 'runs', values: { '-e -c -v': 'text' } },
  'rimraf del-cli trash-cli': { operands: 'glob-delete' },
  'nodemon serve http-server': 'serve',
  'husky lefthook simple-git-hooks': 'unknown',
  'lint-staged': 'format',
  'graphql-codegen': { does: 'build', values: CONFIG },
  'expo-doctor syncpack sherif type-coverage dependency-cruiser depcruise size-limit': 'lint',
  'changeset semantic-release release-it np vsce': {
    does: 'publish',
    commands: { status: 'look' },
    otherwise: 'publish',
  },
  corepack: { commands: { 'enable disable install use up prepare pack cache': 'system' }, otherwise: { wraps: 0 } },
  'nvm fnm volta': { commands: { 'ls list current which use version': 'look' }, otherwise: 'system' },
}

/** For a tool that is named otherwise, a part of the name of the package that brings it. */
export const NODE_PACKAGES: Record<string, string> = {
  tsc: 'typescript',
  tsgo: 'native-preview',
  biome: '@biomejs/biome',
  swc: '@swc/cli',
  babel: '@babel/cli',
  ng: '@angular/cli',
  nest: '@nestjs/cli',
  tauri: '@tauri-apps/cli',
  changeset: '@changesets/cli',
  spectral: '@stoplight/spectral-cli',
  redocly: '@redocly/cli',
  flow: 'flow-bin',
  lingui: '@lingui/cli',
  'api-extractor': '@microsoft/api-extractor',
  stryker: '@stryker-mutator/core',
  ember: 'ember-cli',
  rush: '@microsoft/rush',
  kubb: '@kubb/cli',
  'graphql-codegen': '@graphql-codegen/cli',
  attw: 'arethetypeswrong',
  depcruise: 'dependency-cruiser',
  'svelte-kit': '@sveltejs/kit',
  'vue-cli-service': '@vue/cli-service',
  'run-s': 'npm-run-all',
  'run-p': 'npm-run-all',
}

/** What inline JavaScript may use and still be allowed. See specials/node.ts. */
export const PLAIN_NODE = {
  /** These count as one harmless name. */
  members: `console.log console.error console.table JSON.parse JSON.stringify Object.keys Object.values Object.entries Array.isArray
    Math.round Math.floor Math.ceil Math.max Math.min Date.now process.version process.versions process.platform process.arch`,
  keywords: 'const let var for of in if else typeof true false null undefined return',
  /** Where a variable of one of these names is out of scope, the name means Node's own. */
  globals: `global globalThis self window bun ffi jsc process require module exports eval fetch navigator crypto performance console this import assert buffer
    child_process cluster constants dgram dns domain events fs http http2 https inspector net os path punycode querystring readline repl
    sea sqlite stream sys test timers tls tty url util v8 vm wasi worker_threads zlib *_hooks *_channel *_events set* queue* localStorage`,
  /** These lead from any value to code. */
  forbidden: 'constructor prototype caller callee arguments',
}
