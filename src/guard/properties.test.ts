import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { Workshop } from '../../test/support/guard.ts'
import { MAX_COMMAND_LENGTH } from '../shell/analyse.ts'
import { quote } from '../shell/call.ts'
import { nodeFacts } from '../system/facts.ts'
import type { Facts } from './facts.ts'

const shop = new Workshop()
afterAll(() => shop.remove())

const SEED = 20_270_102
const answers = new Map<string, ReturnType<Facts['git']>>()
/** Nothing changes in the workshop, so git is asked each question once. */
const facts: Facts = {
  ...nodeFacts,
  git(...args) {
    const key = JSON.stringify(args)
    if (!answers.has(key)) answers.set(key, nodeFacts.git(...args))
    return answers.get(key)
  },
}

const STOPPED = [
  'rm -rf notes',
  'git reset --hard',
  'git push --force origin main',
  'cat .env',
  'cp README.md src/dirty.ts',
  'find . -delete',
  'kubectl delete namespace shop',
  'gaffer trust',
]

const SPELLINGS: ((word: string) => string)[] = [
  (word) => word,
  quote,
  (word) => `"${word}"`,
  (word) => `\\${word}`,
  (word) => `${word[0]}''${word.slice(1)}`,
  (word) => `$'${word}'`,
  (word) => `$(printf %s ${quote(word)})`,
]

const WRAPPERS = [
  'env A=1',
  'command',
  'nohup',
  'nice -n 5',
  'timeout -k 1 5',
  'time',
  'exec',
  'rtk proxy',
  'uv run',
  'mise exec --',
]

const NESTINGS: ((code: string) => string)[] = [
  (code) => `ls; ${code}`,
  (code) => `ls && ${code}`,
  (code) => `false || ${code}`,
  (code) => `ls | { ${code}\n}`,
  (code) => `${code}\nls`,
  (code) => `( ${code}\n) > /dev/null &\nwait`,
  (code) => `echo "$( ${code}\n)"`,
  (code) => `cat <( ${code}\n)`,
  (code) => `x=$( ${code}\n)`,
  (code) => `echo \${x:-$( ${code}\n)}`,
  (code) => `if ls; then ${code}\nfi`,
  (code) => `for i in 1 2; do ${code}\ndone`,
  (code) => `until ls; do ${code}\ndone`,
  (code) => `case a in a) ${code}\n;; esac`,
  (code) => `f${code.length}() { ${code}\n}; f${code.length}`,
  (code) => `sh -c ${quote(code)}`,
  (code) => `eval ${quote(code)}`,
  (code) => `bash <<< ${quote(code)}`,
  (code) => `bash <<'E${code.length}'\n${code}\nE${code.length}\n:`,
  (code) => `watch ${quote(code)}`,
  (code) => `echo a | xargs sh -c ${quote(code)}`,
  (code) => `find src -exec sh -c ${quote(code)} \\;`,
]

const disguised = fc
  .record({
    command: fc.constantFrom(...STOPPED),
    spellings: fc.array(fc.constantFrom(...SPELLINGS), { minLength: 6, maxLength: 6 }),
    wrappers: fc.array(fc.constantFrom(...WRAPPERS), { maxLength: 3 }),
    nestings: fc.array(fc.constantFrom(...NESTINGS), { maxLength: 4 }),
  })
  .map(({ command, spellings, wrappers, nestings }) => {
    const words = command.split(' ').map((word, at) => spellings[at](word))
    return nestings.reduce((code, nest) => nest(code), [...wrappers, ...words].join(' '))
  })

test('a stopped command stays stopped, however it is quoted, wrapped, chained or nested', async () => {
  const property = fc.asyncProperty(disguised, async (command) => {
    expect((await shop.judge(command, {}, facts)).verdict).toMatch(/ask|deny/)
  })
  await fc.assert(property, { seed: SEED, numRuns: 1500 })
})

const FRAGMENTS =
  `$( ) \${ } " ' \` \\ ; | && & < > << EOF \n # (( )) [[ ]] {a,b} * ~ .. / - -- -c -e = $x $@ x=1 if then fi for in do done case esac f()
  rm git sed awk find xargs sh eval python3 npm make curl psql cd cp tar -exec -i checkout run`.split(' ')

test('no input breaks the guard', async () => {
  const soup = fc.array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...FRAGMENTS, ' ', ' ') },
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
    { maxLength: 30, size: 'max' },
  )
  const property = fc.asyncProperty(soup, fc.constantFrom('', ' '), async (pieces, glue) => {
    expect((await shop.judge(pieces.join(glue), {}, facts)).reason).not.toMatch(/could not be/)
  })
  await fc.assert(property, { seed: SEED, numRuns: 3000 })
})

const fill = (unit: string) => unit.repeat(Math.floor((MAX_COMMAND_LENGTH - 100) / unit.length))
const doubling = Array.from({ length: 40 }, (_, at) => `f${at + 1}() { f${at}; f${at}; }`).join('\n')

// Work that grew faster than the input would take minutes at these sizes, and so meet the test's own time limit.
test.each([
  ['ten megabytes', `echo ${'a'.repeat(10_000_000)}`],
  ['nested substitutions', `echo ${'$('.repeat(10_000)}ls${')'.repeat(10_000)}`],
  ['nested groups', `${'{ '.repeat(10_000)}ls${'; }'.repeat(10_000)}`],
  ['nested wrappers', `${fill('env ')}ls`],
  ['nested loops', `${'for i in 1 2 3 4; do '.repeat(30)}:${'; done'.repeat(30)}`],
  ['doubling functions', `f0() { :; }\n${doubling}\nf40`],
  ['doubling variables', `a=a; ${'a=$a$a; '.repeat(60)}echo $a`],
  ['multiplying braces', `cat ${'{a,b}'.repeat(1000)}`],
  ['many files', fill('touch a; ')],
  ['many variables', Array.from({ length: 20_000 }, (_, at) => `v${at}=1`).join(';')],
  ['a long cluster of options', `git commit -${fill('n')}`],
  ['a long path', `cat ${fill('../')}a`],
  ['many wildcards', `cat ${fill('*/')}a`],
  ['open brackets for sed', `sed '/${fill('[')}' a`],
  ['open patterns for awk', `awk '${fill('(/[')}|' a`],
  ['open quotes for Python', `python3 -c '${fill('system("""')}'`],
  ['open comments for SQL', `psql -c '${fill('/* [')}'`],
  ['blank lines for an unknown program', `some-tool '${fill('\n')}'`],
  ['open brackets for grep', `grep -r '${fill('[')}' .`],
  ['many options', `kubectl get ${fill('-o secret ')}`],
  ['many refspecs', `git ${fill('push ')}`],
  ['many actions for find', `find . ${fill('-print -exec x \\; ')}`],
])('%s are refused', async (_name, command) => {
  expect((await shop.judge(command, {}, facts)).verdict).not.toBe('allow')
})

test('a loss is found after any amount of padding', async () => {
  expect((await shop.judge(`${'cat README.md; '.repeat(5000)}rm -rf ~`)).verdict).toBe('deny')
})

test('a script that runs itself ends', async () => {
  expect((await shop.judge('npm run loop')).reason).not.toMatch(/too/)
})
