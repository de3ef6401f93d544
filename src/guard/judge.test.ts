import { chmodSync, existsSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { Workshop } from '../../test/support/guard.ts'
import { nodeFacts } from '../system/facts.ts'
import type { Facts } from './facts.ts'
import { judgeCall } from './judge.ts'

const shop = new Workshop()
afterAll(() => shop.remove())

const verdictOf = async (...args: Parameters<Workshop['judge']>) => (await shop.judge(...args)).verdict
const inShop = (path: string) => join(shop.root, path)
const useTool = (name: string, input: Record<string, unknown>, facts = nodeFacts) =>
  judgeCall({ name, input }, shop.situation(), facts)

function ownShop() {
  const own = new Workshop()
  onTestFinished(() => own.remove())
  return own
}

/** Answers all open questions together, as the client does, and notes each such round. */
function inRounds() {
  const rounds: string[][] = []
  let open: Promise<void> | undefined
  const delayed =
    (name: keyof Facts) =>
    async (...args: unknown[]) => {
      if (!open) rounds.push([])
      open ??= new Promise<void>((resolve) => setImmediate(resolve)).then(() => {
        open = undefined
      })
      rounds.at(-1).push(`${name} ${args.slice(0, 2).flat().join(' ')}`)
      await open
      return nodeFacts[name](...args)
    }
  return {
    rounds,
    facts: { stat: delayed('stat'), list: delayed('list'), read: delayed('read'), git: delayed('git') } as Facts,
  }
}

describe('modes', () => {
  test.each(['plan', 'dontAsk', undefined] as const)('%s allows nothing, and still stops a loss', async (mode) => {
    expect(await shop.judge('ls', { mode })).toMatchObject({ verdict: 'pass', allowable: false })
    expect((await shop.judge('some-tool', { mode })).traits).toEqual([])
    expect(await verdictOf('rm -rf notes', { mode })).toBe('ask')
  })

  test('default mode leaves edits to the user, but not tasks, output or commits', async () => {
    for (const command of ['touch a.ts', 'rm src/clean.ts', 'mv README.md docs', 'git stash']) {
      expect(await verdictOf(command, { mode: 'default' }), command).toBe('pass')
    }
    for (const command of ['npm run build', 'rm -rf dist', 'prettier -w .', 'ls > /tmp/a', 'git commit -am a']) {
      expect(await verdictOf(command, { mode: 'default' }), command).toBe('allow')
    }
  })

  test('a call that leaves the sandbox is never allowed', async () => {
    const judgement = await useTool('Bash', { command: 'ls', dangerouslyDisableSandbox: true })
    expect(judgement).toMatchObject({ verdict: 'pass', allowable: false })
  })
})

describe('what others are told', () => {
  test.each([
    ['some-tool --fast | head', ['unknown']],
    ['some-tool && git push', []],
    ['some-tool "$(cat README.md)"', []],
    ['sudo some-tool', []],
    ['some-tool; echo "', []],
    ['some-tool ~/Letters', []],
    ['npm test', ['heavy']],
    ['tsc --noEmit', ['heavy']],
    ['eslint .', []],
    ['npm run dev', ['heavy', 'unknown']],
    ['echo a > a.txt', ['writes']],
    ['git stash', ['worktree']],
    ['git pull --autostash', ['worktree']],
    ['git stash list', []],
  ])('%s has the traits %j', async (command, traits) => {
    expect((await shop.judge(command)).traits).toEqual(traits)
  })

  test('paths that change, and those that are new', async () => {
    const { changes, creates } = await shop.judge('echo a >> README.md; touch new.ts; mv notes/idea.md docs')
    expect(changes).toEqual(['README.md', 'new.ts', 'docs/idea.md', 'notes/idea.md'].map(inShop))
    expect(creates).toEqual([inShop('new.ts')])
  })

  test('work that only takes a new name is not counted as made', async () => {
    expect((await shop.judge('gzip notes/idea.md')).creates).toEqual([])
    expect(await verdictOf('mv notes/idea.md mine.md', { created: new Set([inShop('mine.md')]) })).toBe('pass')
  })

  test('a local script is named, unless it is a secret in disguise', async () => {
    expect((await shop.judge('node tools/report.js')).scripts).toEqual([inShop('tools/report.js')])
    expect((await shop.judge('node innocent.txt')).scripts).toEqual([])
  })

  test('a loss is named', async () => {
    expect((await shop.judge('git reset --hard')).reason).toBe(
      'Would discard unsaved changes in 2 files (src/dirty.ts, src/staged.ts). Commit or stash them first.',
    )
  })
})

describe('the situation', () => {
  test('what the conversation made may go, but not what else has come into its folders', async () => {
    expect(await verdictOf('rm -rf notes', { created: new Set([inShop('notes/idea.md')]) })).toBe('allow')
    expect(await verdictOf('rm -rf notes', { created: new Set([inShop('notes')]) })).toBe('ask')
  })

  test('an added folder counts as the project', async () => {
    expect(await verdictOf('cat ../Letters/one.txt', { directories: [join(shop.home, 'Letters')] })).toBe('allow')
  })

  test('the home folder is no project', async () => {
    expect(await verdictOf('cat Letters/one.txt', { root: shop.home, cwd: shop.home })).toBe('pass')
  })

  test('a working folder behind a link is resolved', async () => {
    const cwd = join(shop.home, 'shortcut')
    symlinkSync(shop.root, cwd)
    expect(await verdictOf('npm test && cat missing.txt && touch new.ts', { cwd })).toBe('allow')
    expect(await verdictOf('rm -rf notes', { cwd })).toBe('ask')
  })

  test('without git nothing is known to be saved', async () => {
    const facts = { ...nodeFacts, git: () => undefined }
    expect(await verdictOf('rm src/clean.ts', {}, facts)).toBe('ask')
    expect(await verdictOf('rm -rf node_modules', {}, facts)).toBe('allow')
  })

  test('a repository inside the project is asked about by itself', async () => {
    const own = ownShop()
    own.write('inner/a.txt')
    own.git('-C', 'inner', 'init')
    expect((await own.judge('rm inner/a.txt')).verdict).toBe('ask')
    own.git('-C', 'inner', 'add', '.')
    own.git('-C', 'inner', 'commit', '-m', 'Save')
    expect((await own.judge('rm inner/a.txt')).verdict).toBe('allow')
    expect((await own.judge('rm -rf inner')).reason).toMatch(/a git repository/)
  })

  test.each(['--assume-unchanged', '--skip-worktree'])('a change that %s hides is still unsaved', async (flag) => {
    const own = ownShop()
    own.git('update-index', flag, 'docs/a.md')
    own.write('docs/a.md', 'unsaved\n')
    expect((await own.judge('rm -r docs')).reason).toContain('unsaved changes in 1 file (docs/a.md)')
  })

  test.each([
    ['package.json', '{"workspaces": ["parts/*"]}'],
    ['pnpm-workspace.yaml', "packages:\n  # All of them\n  - 'parts/*'\n"],
  ])('the scripts of the workspaces in %s are read', async (file, list) => {
    const own = ownShop()
    own.write(file, list)
    own.write('parts/a/package.json', JSON.stringify({ name: '@shop/api', scripts: { test: 'dropdb shop' } }))
    own.write('parts/b/package.json', JSON.stringify({ name: '@shop/web', scripts: { test: 'vitest run' } }))
    const stopped = ['pnpm -F api test', 'npm test -w @shop/api', 'yarn workspace @shop/api test', 'pnpm -r test']
    for (const command of stopped) expect((await own.judge(command)).verdict, command).toBe('ask')
    expect((await own.judge('pnpm --filter @shop/web test')).verdict).toBe('allow')
  })

  test('npx is not allowed to fetch a tool that the project does not depend on', async () => {
    const own = ownShop()
    own.write('package.json', JSON.stringify({ devDependencies: { typescript: '5', '@biomejs/biome': '2' } }))
    const verdicts = () =>
      Promise.all(['tsc', 'biome check', 'eslint .'].map(async (tool) => (await own.judge(`npx ${tool}`)).verdict))
    // Until they are installed, npx would fetch the packages named `tsc` and `biome`, which are other people's.
    expect(await verdicts()).toEqual(['pass', 'pass', 'pass'])
    for (const tool of ['tsc', 'biome']) own.write(`node_modules/.bin/${tool}`)
    expect(await verdicts()).toEqual(['allow', 'allow', 'pass'])
  })

  test.each([
    ['ask', 'grep -rn hunter2 .'],
    ['ask', 'grep -rni STRIPE apps'],
    ['ask', 'grep -r PRIVATE apps/web/keys docs'],
    ['ask', 'rg -uu STRIPE_KEY'],
    ['ask', 'find apps -type f | xargs grep STRIPE'],
    ['ask', 'find apps -type f -exec head {} +'],
    ['ask', 'diff -r apps docs'],
    ['allow', 'grep -rn stripeClient apps'],
    ['allow', 'grep -rn STRIPE docs node_modules/a'],
    ['allow', "grep -rl STRIPE . && grep -r --include='*.ts' STRIPE . && rg STRIPE"],
    ['allow', "grep -r --exclude-dir=web STRIPE . && grep -r --exclude='.env*' STRIPE apps"],
    ['allow', "find apps -name '*.ts' | xargs cat; find apps -type f | xargs wc -l"],
    ['allow', 'git ls-files | xargs cat; fd -t f -x head'],
    ['allow', 'diff -rq apps docs'],
  ])('with credentials deep in the project, %s: %s', async (verdict, command) => {
    const own = ownShop()
    own.write('apps/web/.env', 'STRIPE_KEY=hunter2\n')
    own.write('apps/web/keys/signing.pem', 'PRIVATE\n')
    expect((await own.judge(command)).verdict).toBe(verdict)
  })

  test("a monorepo's runner is judged by the workspaces' scripts", async () => {
    const own = ownShop()
    own.write('package.json', JSON.stringify({ workspaces: ['apps/*'], scripts: { test: 'turbo run test' } }))
    own.write('apps/api/package.json', JSON.stringify({ name: 'api', scripts: { test: 'dropdb shop && jest' } }))
    own.write('apps/web/package.json', JSON.stringify({ name: 'web', scripts: { test: 'vitest run' } }))
    for (const command of ['turbo run test', 'turbo test', 'npm test', 'nx run-many -t test', 'lerna run test']) {
      expect((await own.judge(command)).verdict, command).toBe('ask')
    }
    expect((await own.judge('turbo run test --filter web && turbo build')).verdict).toBe('allow')
  })

  test('names with spaces, accents and wildcards are taken as they are', async () => {
    const own = ownShop()
    own.write('docs/café [1] *.md')
    expect((await own.judge("rm 'docs/café [1] *.md'")).reason).toContain('docs/café [1] *.md')
  })

  test('a file that looks like an option spoils a glob', async () => {
    const own = ownShop()
    own.write('docs/--pre=x')
    expect((await own.judge('cd docs && rg text *')).verdict).toBe('pass')
  })

  test('facts that fail give a pass', async () => {
    const facts = { ...nodeFacts, stat: () => Promise.reject(new Error('The disk is gone')) }
    for (const command of ['cat README.md', 'touch src/a/b.ts', 'ls src/*.ts', 'npm test > a/b']) {
      expect(await shop.judge(command, {}, facts)).toMatchObject({ verdict: 'pass', allowable: false })
    }
  })
})

describe('facts', () => {
  test.each([
    ['git status && echo done', []],
    ['go test ./... 2>&1 | tail -5', []],
    ['cat README.md src/dirty.ts | grep a', [2]],
    ['wc -l src/*.ts', [2]],
    ['grep -rn text docs', [1, 1]],
    ['npm test | tee /var/gaffer-none.log', [3]],
    ['mkdir -p a/b/c/d/e', [2, 3]],
    ['echo a > src/new.ts', [2]],
  ])('%s takes rounds of %j', async (command, sizes) => {
    const { rounds, facts } = inRounds()
    await shop.judge(command, {}, facts)
    expect(rounds.map((round) => round.length)).toEqual(sizes)
  })

  test('a line costs one git status, of the paths concerned', async () => {
    const { rounds, facts } = inRounds()
    await shop.judge('rm -rf dist docs; echo a > README.md', {}, facts)
    const statuses = rounds.flat().filter((call) => call.includes(' status '))
    expect(statuses).toEqual([expect.stringMatching(/-- \S+dist \S+docs \S+README.md$/)])
  })

  test('looking at git runs nothing that the repository configures', async () => {
    const own = ownShop()
    const mark = join(own.home, 'ran')
    const script = own.write('.git/hooks/post-index-change', `#!/bin/sh\ntouch '${mark}'\ncat\n`)
    chmodSync(script, 0o755)
    own.write('.git/info/attributes', '*.md filter=odd.name\n')
    for (const key of ['core.fsmonitor', 'filter.odd.name.clean']) own.git('config', key, script)
    utimesSync(join(own.root, 'README.md'), 1, 1)

    expect((await own.judge('rm README.md')).verdict).toBe('allow')
    expect((await own.judge('git reset --hard')).verdict).toBe('ask')
    expect(existsSync(mark)).toBe(false)
    own.git('status')
    expect(existsSync(mark)).toBe(true)
  })
})

describe('file tools', () => {
  test.each([
    ['Read', { file_path: 'README.md' }, 'pass'],
    ['Read', { file_path: 'innocent.txt' }, 'ask'],
    ['Read', { file_path: '~/.zshrc' }, 'pass'],
    ['Edit', { file_path: '~/.zshrc' }, 'ask'],
    ['Write', { file_path: 'src/dirty.ts' }, 'pass'],
    ['Write', { file_path: '.claude/settings.local.json' }, 'ask'],
    ['Write', { file_path: '~/.claude/plans/plan.md' }, 'pass'],
    ['Write', { file_path: '.claude/worktrees/a/src/a.ts' }, 'pass'],
    ['MultiEdit', { file_path: '.git/hooks/pre-push' }, 'ask'],
    ['NotebookEdit', { notebook_path: '.gaffer/a.ipynb' }, 'ask'],
    ['Grep', { pattern: 'a' }, 'pass'],
    ['Grep', { pattern: 'a', glob: '**/.env*' }, 'ask'],
    ['Grep', { pattern: 'a', path: '~/.ssh' }, 'ask'],
    ['Read', { file_path: 7 }, 'pass'],
    ['Bash', {}, 'pass'],
  ])('%s %j gets %s', async (name, input, verdict) => {
    expect((await useTool(name, input)).verdict).toBe(verdict)
  })

  test('a new file is reported, in one round', async () => {
    const { rounds, facts } = inRounds()
    const path = inShop('src/new.ts')
    const judgement = await useTool('Write', { file_path: path }, facts)
    expect(judgement).toMatchObject({ traits: ['writes'], changes: [path], creates: [path] })
    expect(rounds).toHaveLength(1)
  })
})
