import type { Family, Program } from './program.ts'

const FORMATTER: Program = { does: 'format', longOptions: true }
const checksWith = (names: string): Program => ({ commands: { [names]: 'lint' } })

/** Linters, formatters and generators that belong to no larger toolchain. */
export const CHECKERS: Family = {
  'shellcheck hadolint actionlint tflint tfsec checkov vale zizmor kubeconform kube-linter cfn-lint': 'lint',
  'luacheck hlint clj-kondo perlcritic gdlint gocyclo benchstat editorconfig-checker dotenv-linter wasm-validate':
    'lint',
  'lcov llvm-cov jdeps': 'lint',
  gcovr: { does: 'lint', values: { '--xml --json --html --html-details --csv --txt --cobertura --lcov': 'output' } },
  squawk: { does: 'lint', when: { ' upload': 'publish' } },
  typos: { does: 'lint', flags: { '-w --write-changes': { does: 'format' } } },
  // Its findings quote the secrets.
  gitleaks: {
    does: 'lint',
    values: { '-r --report-path': 'output' },
    when: { '^(?!.* --redact).* (?:-[vr]|--verbose|--report-path)\\b': 'private' },
  },
  'shfmt stylua nixfmt alejandra buildifier jsonnetfmt ktfmt google-java-format scalafmt cljfmt': FORMATTER,
  'fourmolu ormolu ocamlformat gdformat cmake-format csharpier yamlfmt mdformat treefmt': FORMATTER,
  taplo: { commands: { 'fmt format': 'format', 'lint check': 'lint' } },
  trivy: checksWith('config'),
  'statix packwerk': checksWith('check validate'),
  reuse: checksWith('lint'),
  promtool: { commands: { check: { does: 'lint', flags: { '--url': 'network' } }, test: 'test' } },
  'opa conftest': { commands: { 'test verify': 'test', 'check parse': 'lint', fmt: 'format' } },
  cue: { commands: { vet: 'lint', fmt: 'format' } },
  'i18n-tasks': checksWith('missing unused health check-normalized'),
  deptrac: 'typecheck',
  'bats busted prove': { does: 'test', operands: 'test-file', values: { '-e --exec': 'runs' } },
  'cbindgen bindgen wire oapi-codegen controller-gen bison': 'build',
  'swag tree-sitter': { commands: { 'init generate': 'build', test: 'test', fmt: 'format' } },
}

/** These come from npm, so `npx` may run them. */
export const NODE_CHECKERS: Family = {
  'solhint browserslist npm-package-json-lint lockfile-lint textlint ember-template-lint': 'lint',
  'sort-package-json elm-format': 'format',
  'openapi-typescript orval relay-compiler kubb': { does: 'build', flags: { '--clean': 'unknown' } },
  'spectral redocly': checksWith('lint'),
  flow: { commands: { 'check status': 'typecheck' } },
  lingui: { commands: { 'extract compile': 'build' } },
  'api-extractor': { commands: { run: 'build' } },
  stryker: { commands: { run: 'test' } },
  'elm-test': 'test',
  'ember hardhat elm spago rush': {
    values: { '--network': 'host' },
    commands: { 'build compile make': 'build', 'test coverage': 'test' },
  },
  'gulp grunt': { special: 'tasks' },
}

/** These come from PyPI, so `python -m` may run them. */
export const PYTHON_CHECKERS: Family = {
  'diff-cover pipdeptree pydoclint import-linter mypy.stubtest validate-pyproject refurb': 'lint',
  'datamodel-codegen grpc_tools.protoc': 'build',
  pybabel: { commands: { 'extract compile update': 'build' } },
  nbstripout: { does: 'format', flags: { '--install --uninstall': 'git-config' } },
  nbqa: { wraps: 0 },
  'poe invoke inv': { special: 'tasks', flags: { '-l --list': { special: '' } } },
  pants: { special: 'tasks', leadingOptions: true, when: { ' (?:run|repl)\\b': 'unknown' } },
}
