import { closeSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { CLI, ROOT, Scratch } from '../test/support/scratch.ts'
import { learnTranscript } from '../test/support/transcripts.ts'
import { printTable } from './support/figures.ts'

const BYTES = Number(process.argv[2] ?? 1000) * 1e6
const SOURCE = readFileSync(join(ROOT, 'package-lock.json'), 'utf8').replaceAll('"license"', '→ licence ✓')
const output = (chars) => SOURCE.slice(0, chars)

/** No two are the same, so no cache of verdicts could help. These are text: nothing runs them. */
const COMMANDS = [
  (n) => `grep -rn "handler${n}" src --include='*.ts' | head -20`,
  (n) => `cd packages/app && npm test -- --grep case${n} 2>&1 | tail -30`,
  (n) => `sed -n '${n},${n + 40}p' src/module${n % 500}.ts`,
  (n) => `git log --oneline -${n} && git status --short`,
  (n) => `git add -A && git commit -m "Change ${n}"`,
  (n) => `ls -la src/part${n}; cat README.md`,
  (n) => `./tools/report${n % 9000} summary --id ${n}`,
  (n) => `python3 - <<'END'\nimport json\nprint(json.dumps({'n': ${n}}))\nEND`,
  (n) => `echo "step ${n}" && npm run build`,
  (n) => `rm -f src/draft${n}.ts src/module${n % 500}.ts`,
]

const scratch = new Scratch()
try {
  const { prompt, call } = await learnTranscript(scratch)
  for (let n = 0; n < 500; n++) scratch.write(`src/module${n}.ts`)
  scratch.write('packages/app/package.json', { scripts: { test: 'vitest run' } })
  scratch.commit()
  const command = (n, chars) => call(COMMANDS[n % COMMANDS.length](n), { output: output(chars) })
  const read = (n) => {
    const input = { file_path: join(scratch.project, `src/module${n % 500}.ts`) }
    return call('', { name: 'Read', input, output: output(6000) })
  }
  const shapes = {
    'Commands and file reads': (n) => command(n, 1500) + read(n),
    'Commands only, short output': (n) => command(n, 1500),
    'Lines of 3 MB': (n) => command(n, 1) + prompt('→'.padEnd(3e6, 'picture')),
    'Lines of 250 MB': (n) => command(n, 1) + prompt('x'.repeat(25e7)),
  }

  const usage = scratch.write(
    'usage.cjs',
    `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`,
  )
  const path = join(scratch.home, 'transcript.jsonl')
  const rows = []
  for (const [shape, next] of Object.entries(shapes)) {
    const file = openSync(path, 'w')
    for (let n = 0, size = writeSync(file, prompt('Begin.')); size < BYTES; n++) size += writeSync(file, next(n))
    closeSync(file)
    const started = performance.now()
    const ended = await scratch.run(process.execPath, ['--require', usage, CLI, 'replay', '--json', path])
    const ms = performance.now() - started
    const [{ bytes, commands }, used] = [JSON.parse(ended.stdout), JSON.parse(ended.stderr)]
    const cpu = (used.userCPUTime + used.systemCPUTime) / 1e6
    rows.push({
      shape,
      MB: bytes / 1e6,
      commands: commands.total,
      s: ms / 1000,
      'CPU s': cpu,
      'peak MB': used.maxRSS / 1024,
    })
    rmSync(path)
  }
  printTable('gaffer replay', rows)
} finally {
  await scratch.remove()
}
