// The guard in process: npx jiti bench/guard.ts [COMMANDS.jsonl]
// It times the code as the build bundles it. Commands are only judged, never run.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { build } from 'rolldown'
import { nodeFacts } from '../src/system/facts.ts'
import { Workshop } from '../test/support/guard.ts'
import { median, percentile, printTable, time } from './support/figures.ts'

const EVERYDAY = [
  'git status',
  'git diff --stat HEAD~1',
  'git log --oneline -10 && git branch --show-current',
  'ls -la src',
  'cat README.md | head -40',
  "grep -rn 'createServer' src --include='*.ts' | head -20",
  "sed -n '10,60p' src/dirty.ts",
  "find . -name '*.test.ts' -not -path './node_modules/*' | wc -l",
  'npm test 2>&1 | tail -30',
  'cd src && go test ./... -run TestOrders -count=1',
  'uv run pytest tests/unit -x -q',
  'gh pr view 12 --json title,body',
  'git add -A && git commit -m "$(cat <<\'EOF\'\nKeep orders sorted\n\nThe list jumped about.\nEOF\n)"',
]
const ROUNDS = 7
const MIN_SAMPLES = 400
const LARGE_REPOSITORY_FILES = 50_000

const shop = new Workshop()
process.env.HOME = shop.home

async function bundled(source: string) {
  const file = join(shop.home, `${source.replaceAll('/', '-')}.cjs`)
  await build({ input: source, platform: 'node', output: { file, format: 'cjs' } })
  return createRequire(import.meta.url)(file)
}

try {
  const { analyse } = await bundled('src/shell/analyse.ts')
  const { judgeCall } = await bundled('src/guard/judge.ts')
  const { checkCommand } = await import('cc-safety-net/api')
  const where = { cwd: shop.root, home: shop.home }
  const judge = (command: string, facts = nodeFacts) =>
    judgeCall({ name: 'Bash', input: { command } }, shop.situation(), facts)

  const [file] = process.argv.slice(2)
  const lines = file ? readFileSync(file, 'utf8').trim().split('\n') : []
  const given = file ? lines.map((line) => JSON.parse(line).command) : EVERYDAY
  const commands = Array.from({ length: Math.ceil(MIN_SAMPLES / given.length) }, () => given).flat()
  const subjects = {
    'Gaffer: analysis': (command) => analyse(command, where),
    'Gaffer: verdict, with facts from disk': judge,
    'cc-safety-net: checkCommand': (command) => checkCommand({ command, cwd: shop.root }),
  }
  const rows = []
  for (const [name, subject] of Object.entries(subjects)) {
    const samples = []
    // The first pass only warms up.
    for (const command of [...commands, ...commands]) samples.push(1000 * (await time(() => subject(command))))
    const warm = samples.slice(commands.length)
    rows.push({ what: name, 'median µs': median(warm), '95th µs': percentile(warm, 0.95) })
  }
  const peer = rows.at(-1)['median µs']
  printTable(
    `${given.length} commands`,
    rows.map((row) => ({ ...row, 'times faster': peer / row['median µs'] })),
  )

  const repeated = async (work) => {
    const samples = []
    for (let round = 0; round < ROUNDS; round += 1) samples.push(await time(work))
    return median(samples)
  }
  const growth = []
  for (const length of [2000, 20_000, 190_000]) {
    const unit = `${EVERYDAY.join('\n')}\n`
    const command = unit.repeat(Math.round(length / unit.length))
    const ms = await repeated(() => analyse(command, where))
    growth.push({ characters: command.length, ms, 'ns for each': (1e6 * ms) / command.length })
  }
  printTable('Analysis of long commands', growth)

  const env = { PATH: process.env.PATH, HOME: shop.home }
  for (let at = 0; at < LARGE_REPOSITORY_FILES; at += 1) shop.write(`many/${at % 500}/${at}.txt`)
  shop.git('add', 'many')
  shop.git('commit', '-m', 'Grow', 'many')
  shop.git('status')
  const status = (path) => execFileSync('git', ['status', '--porcelain', '--', path], { cwd: shop.root, env })
  const costs = []
  for (const [command, path] of [
    ['rm -rf dist', 'dist'],
    ['rm -r many/7', 'many/7'],
    ['git reset --hard', '.'],
  ]) {
    costs.push({
      command,
      'verdict, ms': await repeated(() => judge(command)),
      'git status of its paths, ms': await repeated(() => status(path)),
    })
  }
  printTable(`In a repository of ${LARGE_REPOSITORY_FILES} files`, costs)
} finally {
  shop.remove()
}
