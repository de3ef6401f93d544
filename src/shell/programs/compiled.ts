import type { Family, Program } from './program.ts'
import { OWN_PROGRAM } from './signs.ts'

const GO_BUILD = {
  '-o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace': 'output',
  '-run -bench -skip -fuzz -list -tags -timeout -count -p -ldflags -gcflags -coverpkg -f': 'text',
  '-exec -toolexec -vettool -overlay -gccgoflags -compiler': 'runs',
  '-C': 'chdir',
}
const RUN: Program = { does: 'unknown build', leadingOptions: true, when: OWN_PROGRAM }
const DEPLOYS = { '[ =-](?:deploy|publish|upload|flash)(?= |$)': 'publish' }
const CARGO_FORMAT: Program = { does: 'format', flags: { '--check': { does: 'lint' } } }

/** Go, Rust, C and Swift. */
export const COMPILED: Family = {
  go: {
    longOptions: true,
    values: GO_BUILD,
    when: { '-extld': 'runs' },
    commands: {
      'build generate': 'build',
      test: 'test',
      vet: 'typecheck',
      'fmt fix': 'format',
      'doc version help': 'look',
      list: { special: 'go-env' },
      env: { flags: { '-w -u': 'system' }, special: 'go-env' },
      mod: {
        commands: {
          'tidy download vendor': { does: 'install', when: { '@': 'add-package' } },
          'graph why verify': 'look',
        },
        otherwise: 'add-package',
      },
      work: { commands: { sync: 'install' } },
      tool: { commands: { 'cover golangci-lint staticcheck govulncheck': 'lint' } },
      clean: { does: 'build', flags: { '-modcache -i': 'system' } },
      run: { ...RUN, when: { ...OWN_PROGRAM, '@': 'add-package' } },
      'get install': 'add-package',
    },
  },
  'gofmt goimports gofumpt golines': {
    does: 'lint',
    longOptions: true,
    operands: 'read',
    values: { '-r -local': 'text', '-cpuprofile': 'write' },
    flags: { '-w': { does: 'format', operands: 'tidy' } },
  },
  'golangci-lint': {
    commands: { run: 'typecheck', fmt: 'format', 'linters version help config': 'look', cache: 'lint' },
  },
  'staticcheck govulncheck gosec revive errcheck deadcode': 'typecheck',
  'gotestsum ginkgo': {
    does: 'test',
    values: { '--post-run-command': 'runs' },
    flags: { '--raw-command': 'runs' },
    when: { ' --?(?:tool)?exec': 'runs' },
  },
  goreleaser: { commands: { check: 'lint', build: 'build' }, otherwise: 'publish' },
  'buf sqlc templ': {
    commands: {
      'lint breaking vet compile': 'lint',
      'format fmt': 'format',
      'generate build': 'build',
      push: 'publish',
    },
  },
  protoc: 'build',
  'mockgen mockery stringer': { does: 'build', longOptions: true },
  cargo: {
    switches: '-q --quiet -v --verbose -V --locked --frozen --offline --list',
    values: {
      '--config -Z': 'runs',
      '--manifest-path': 'handed',
      '--target-dir': 'output',
      '-p --package --features -F --color': 'text',
      '-C': 'chdir',
    },
    when: { 'linker=|link-arg': 'runs' },
    commands: {
      'build b rustc': 'build',
      'doc d': { does: 'build', flags: { '--open': 'interactive' } },
      clean: { does: 'build', values: { '--target-dir': 'clears' } },
      'test t bench nextest llvm-cov tarpaulin mutants': 'test',
      miri: { commands: { test: 'test' } },
      insta: { commands: { test: 'test', 'pending-snapshots': 'lint', accept: 'format' } },
      'check c clippy fix udeps expand semver-checks bloat package': 'typecheck',
      fmt: CARGO_FORMAT,
      'audit deny machete outdated': { does: 'lint', when: { ' fix\\b': 'add-package' } },
      'tree metadata search info version help pkgid locate-project verify-project read-manifest': 'look',
      'fetch generate-lockfile': 'install',
      'run r': RUN,
      'add remove rm update install uninstall new init': 'add-package',
      'publish owner login': 'publish',
      yank: 'destroy',
      xtask: { special: 'tasks' },
      hack: { commands: { 'check clippy build': 'build', test: 'test' } },
    },
  },
  rustc: {
    does: 'build',
    values: { '-o --out-dir': 'output' },
    flags: { '-V --explain': { does: 'look' }, '--print': { does: 'look', prints: '~/.rustup/toolchains/stable' } },
    when: { 'linker=|link-arg': 'runs' },
  },
  rustfmt: CARGO_FORMAT,
  rustup: {
    commands: {
      'show which check': 'look',
      'toolchain target component': { commands: { list: 'look' }, otherwise: 'system' },
      run: { wraps: 1 },
      self: { does: 'system', when: { ' uninstall': 'destroy' } },
    },
    otherwise: 'system',
  },
  'cc c++ gcc g++ clang clang++ swiftc': {
    does: 'build',
    values: { '-o -MF': 'output', '-I -L -isystem -D -l -x': 'text', '-wrapper -B -Xclang -specs --specs': 'runs' },
    flags: { '-E': { operands: 'read' } },
    when: { ' -f(?:pass-)?plugin| @': 'runs' },
  },
  cmake: {
    does: 'build',
    values: { '-B --build': 'handed', '-D -G': 'text', '-P -E': 'runs' },
    flags: { '--install': 'system' },
    when: { ...DEPLOYS, '^ -E (?:rm|remove)': 'destroy', ' (?:--target|-t) (?:un)?install|LAUNCHER': 'system' },
  },
  ctest: { does: 'test', values: { '-R -E -L': 'text', '-S --script --build-and-test --test-command -D': 'runs' } },
  ninja: { does: 'build', values: { '-C': 'chdir', '-t': 'runs' }, when: { ...DEPLOYS, 'install\\b': 'system' } },
  meson: { commands: { 'setup compile': 'build', test: 'test', install: 'system' } },
  'bazel bazelisk buck2': {
    values: { '--run_under': 'runs' },
    commands: {
      build: { does: 'build', operands: 'text' },
      'test coverage': { does: 'test', operands: 'text' },
      'query cquery info version': 'look',
      run: RUN,
    },
  },
  'clang-format': {
    does: 'lint',
    operands: 'read',
    longOptions: true,
    flags: { '-i': { does: 'format', operands: 'tidy' } },
  },
  'clang-tidy cppcheck': 'typecheck',
  'pkg-config': 'look',
  zig: {
    commands: {
      build: { does: 'build', when: { ...DEPLOYS, ' run\\b': 'unknown' } },
      test: 'test',
      fmt: 'format',
      'version env': 'look',
    },
  },
  swift: {
    commands: {
      build: 'build',
      test: 'test',
      format: 'format',
      run: RUN,
      package: {
        commands: {
          resolve: 'install',
          'describe show-dependencies dump-package': 'look',
          clean: 'build',
          update: 'add-package',
        },
      },
    },
  },
  xcodebuild: {
    does: 'build',
    longOptions: true,
    values: { '-scheme -destination -configuration -sdk': 'text' },
    flags: {
      '-list -version -showsdks -showBuildSettings': { does: 'look' },
      '-exportArchive -allowProvisioningUpdates': 'publish',
    },
    when: { ' test\\b': 'test', ' install\\b': 'system' },
  },
  xcrun: { wraps: 0, switches: '--show-sdk-path --show-sdk-version', values: { '--sdk -sdk -f --find': 'text' } },
  simctl: { commands: { list: 'look', 'erase delete': 'destroy' }, otherwise: 'system' },
  swiftlint: 'lint',
  'swiftformat swift-format': 'format',
  xcodegen: 'build',
  'xcpretty xcbeautify': { strict: true, switches: '-c -s -t -q --color --simple --quiet' },
  pod: {
    commands: {
      install: 'install',
      update: 'add-package',
      trunk: { does: 'publish', when: { ' delete ': 'destroy' } },
    },
  },
  'wasm-pack mdbook': { values: { '-d --out-dir --dest-dir': 'clears' }, commands: { build: 'build', test: 'test' } },
  forge: {
    values: { '--fork-url --rpc-url -f': 'host', '-o --out': 'output' },
    commands: { build: 'build', 'test coverage snapshot': 'test', fmt: 'format' },
  },
}
