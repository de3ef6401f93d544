import { readFileSync } from 'node:fs'

/** What an agent runs between builds. The mod decides all of these by itself. */
export const EVERYDAY = [
  'git status --short',
  'ls -la src',
  'grep -rn "export function" src | head -20',
  'git diff --stat HEAD',
  "sed -n '1,40p' src/app.ts",
  'cat package.json | jq .scripts',
  'git log --oneline -10',
  'find . -name "*.ts" -not -path "./node_modules/*" | wc -l',
  'git add -A && git commit -m "Tidy the parser"',
  'mkdir -p src/parts && echo done',
]

/** The waiting room wants these. */
export const HEAVY = ['go test ./... 2>&1 | tail -20', 'cargo build --release', 'pytest -x -q', 'tsc --noEmit']

/** A project for those commands to be about. */
export function layProject(scratch) {
  scratch.write('package.json', {
    name: 'project',
    scripts: { test: 'vitest run', lint: 'biome check .', build: 'tsc' },
  })
  scratch.write('.gitignore', 'node_modules/\ndist/\n')
  scratch.write('src/app.ts', 'export function app() {}\n')
  scratch.write('src/parts/index.ts')
  scratch.commit()
}

/** The commands of a file of `{command}` lines, whose `/home/dev` stands for the scratch home. */
export function readCommands(path) {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean)
  return lines.map((line) => JSON.parse(line).command)
}
