/** The lines by which a tool tells its result. Each pattern is tried on one line, without colour or indent. */
export interface Runner {
  failed?: RegExp
  passed?: RegExp
  /** It looked for tests and ran none. */
  empty?: RegExp
}

export const TEST_RUNNERS: Record<string, Runner> = {
  'vitest and jest': {
    failed: /^(?:Test Files|Test Suites:|Tests:?) +[1-9]\d* failed|^Errors +[1-9]\d* errors?$/,
    passed: /^Tests:? +(?:\d+ \w+, )*[1-9]\d* passed/,
    empty: /^No tests? (?:files )?found|^Tests:? +(?:no tests|\d+ skipped(?:, \d+ total| \(\d+\)))$/,
  },
  mocha: { failed: /^[1-9]\d* failing$/, passed: /^[1-9]\d* passing \(/, empty: /^0 passing \(/ },
  node: { failed: /^[#ℹ] (?:fail|cancelled) [1-9]/, passed: /^[#ℹ] pass [1-9]/, empty: /^[#ℹ] pass 0$/ },
  pytest: {
    failed: /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)* in [\d.]+s|^FAILED \S+\.py::/,
    passed: /^(?:=+ )?[1-9]\d* passed(?:, \d+ \w+)* in [\d.]+s/,
    empty: /^(?:=+ )?(?:no tests ran|\d+ (?:deselected|skipped)(?:, \d+ \w+)*) in [\d.]+s/,
  },
  unittest: { failed: /^FAILED \((?:failures|errors)=/, passed: /^Ran [1-9]\d* tests? in /, empty: /^Ran 0 tests in / },
  cargo: {
    failed: /^test result: FAILED\.|^error: (?:test|doctest|\d+ targets?) failed/,
    passed: /^test result: ok\. [1-9]/,
    empty: /^test result: ok\. 0 passed/,
  },
  go: {
    failed: /^FAIL(?:$|\t)|^--- FAIL: /,
    passed: /^ok +\t\S+\t(?:[\d.]+s|\(cached\))(?!.*no tests to run)|^--- PASS: /,
    empty: /^(?:ok|\?) +\t.*\[no (?:test files|tests to run)\]/,
  },
  maven: {
    failed: /^\[ERROR\] Tests run: \d+/,
    passed: /^\[(?:INFO|WARNING)\] Tests run: [1-9]\d*, Failures: 0, Errors: 0/,
    empty: /^\[INFO\] (?:No tests to run|Tests are skipped|Tests run: 0,)/,
  },
  minitest: {
    failed: /^\d+ runs, \d+ assertions, (?!0 failures, 0 errors)/,
    passed: /^[1-9]\d* runs, \d+ assertions, 0 failures, 0 errors/,
    empty: /^0 runs, 0 assertions/,
  },
  rspec: {
    failed: /^\d+ examples?, (?:[1-9]\d* failures?|.* occurred outside of examples)|^rspec '?\.\/\S+ # /,
    passed: /^[1-9]\d* examples?, 0 failures/,
    empty: /^0 examples, 0 failures/,
  },
  phpunit: {
    failed: /^Tests: \d+, Assertions: \d+, (?:Errors|Failures): /,
    passed: /^OK \([1-9]\d* tests?, |^OK, but /,
    empty: /^No tests executed!/,
  },
  // It counts tests only when one fails, so a run of none can't be told from a pass.
  gradle: { failed: /^\d+ tests? completed, [1-9]\d* failed|^> There were failing tests/ },
}

export const COMPILERS_AND_LINTERS: Record<string, Runner> = {
  tsc: { failed: /(?:^|: | - )error TS\d+:/ },
  // Ruff counts the errors that it has just fixed as well.
  'tsc, biome, mypy and ruff': {
    failed: /^Found [1-9]\d* errors?\b(?!.*\b0 remaining)/,
    passed: /^Success: no issues found|^All checks passed!$|^Checked [1-9]\d* files? in /,
  },
  biome: { failed: /^× Some errors were emitted/ },
  eslint: { failed: /^✖ \d+ problems? \([1-9]/, passed: /^✖ \d+ problems? \(0 errors/ },
  prettier: { failed: /^\[warn\] Code style issues found/, passed: /^All matched files use Prettier/ },
  rustc: { failed: /^error: could not compile |^error\[E\d+\]/, passed: /^Finished `\w+` profile/ },
  maven: { failed: /^\[INFO\] BUILD FAILURE|^\[ERROR\] Failed to execute goal/, passed: /^\[INFO\] BUILD SUCCESS/ },
  gradle: { failed: /^BUILD FAILED in /, passed: /^BUILD SUCCESSFUL in / },
  dotnet: { failed: /^Build FAILED\.$|^[1-9]\d* Error\(s\)$/, passed: /^Build succeeded\.$/ },
  make: { failed: /^g?make(?:\[\d+\])?: \*\*\* / },
  npm: { failed: /^npm (?:error|ERR!) (?:Missing script|Lifecycle script|code )/ },
}

/** A passing test may print such a line, so these count only where no test passed. */
export const DIAGNOSTICS: Record<string, Runner> = {
  'gcc, clang and javac': { failed: /^\S+:\d+(?::\d+)?: (?:fatal )?error: |^collect2: error: / },
  go: { failed: /^\S+\.go:\d+:\d+: / },
  shell: { failed: /^\S*sh: (?:line \d+: |\d+: )?\S+: (?:command )?not found$/ },
}
