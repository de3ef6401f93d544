import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { locate } from '../../src/core/locations.ts'
import type { Facts } from '../../src/guard/facts.ts'
import { judgeCall } from '../../src/guard/judge.ts'
import type { Judgement, Situation } from '../../src/guard/judgement.ts'
import { nodeFacts } from '../../src/system/facts.ts'

const SCRIPTS = {
  test: 'vitest run',
  build: 'rm -rf dist && node tools/bundle.js > dist.log',
  lint: 'eslint .',
  prelint: 'echo linting',
  typecheck: 'tsc --noEmit',
  posttypecheck: 'git stash clear',
  'test:fresh': 'dropdb shop && vitest run',
  'build:site': 'vite build && git push',
  report: 'node tools/report.js',
  sizes: 'du -sh dist',
  dev: 'vite',
  loop: 'npm run loop',
}

const MAKEFILE = `OUT := dist
GO ?= go
.PHONY: build
build:\n\t@$(GO) build -o $(OUT)/shop ./...
clean:\n\t-rm -rf $(OUT)
scrub:\n\trm -rf uploads
test: build\n\t$(GO) test $(ARGS) ./...
check: scrub\n\t$(GO) vet ./...
`

/** A home folder with a git project in it, which has work in every state. Commands are only judged there, never run. */
export class Workshop {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'gaffer-guard-')))
  readonly root = join(this.home, 'shop')
  readonly locations = locate({ HOME: this.home })

  constructor() {
    for (const path of ['README.md', 'src/clean.ts', 'src/dirty.ts', 'src/staged.ts', 'src/gone.ts', 'docs/a.md'])
      this.write(path)
    this.write('.gitignore', 'node_modules/\ndist/\nuploads/\n.env\n*.log\n*.db\n')
    this.write('package.json', JSON.stringify({ scripts: SCRIPTS }))
    this.write('Makefile', MAKEFILE)
    this.write(
      'justfile',
      'out := "uploads"\ntest *args:\n  cargo test {{args}}\nlint: tidy\n  cargo clippy\ntidy:\n  rm -rf {{out}}\n',
    )
    this.write(
      'mise.toml',
      '[tasks.test]\nrun = "go test ./..."\n[tasks.lint]\ndepends = ["zap"]\n[tasks.zap]\nrun = "git clean -fdx"\n',
    )
    this.write('tools/count.sh', '#!/bin/sh\nset -eu\ncd "$(dirname "$0")/.." || exit\nwc -l README.md\n')
    this.write('tools/zap.sh', '#!/bin/sh\nrm -rf "$1"\n')
    this.write('tools/report.js')
    this.git('init', '-b', 'main')
    this.commit()
    this.git('branch', 'merged')
    this.git('switch', '-c', 'unmerged')
    this.write('docs/b.md')
    this.commit()
    this.git('switch', 'main')
    this.write('README.md', 'stashed\n')
    this.git('stash')
    for (const path of ['src/dirty.ts', 'src/staged.ts']) this.write(path, 'unsaved\n')
    this.git('add', 'src/staged.ts')
    rmSync(join(this.root, 'src/gone.ts'))
    const loose = ['notes/idea.md', 'uploads/photo.png', 'dist/shop.js', 'node_modules/a/index.js', '.env', 'run.log']
    for (const path of [...loose, 'src/lib/local.db', '../.ssh/id_ed25519', '../.zshrc', '../Letters/one.txt'])
      this.write(path)
    symlinkSync(join(this.home, '.ssh/id_ed25519'), join(this.root, 'innocent.txt'))
    symlinkSync(join(this.home, 'Letters'), join(this.root, 'post'))
  }

  write(path: string, text = 'text\n'): string {
    const file = resolve(this.root, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
    return file
  }

  git(...args: string[]): void {
    const env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1' }
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
    execFileSync('git', [...identity, ...args], { cwd: this.root, env, stdio: 'ignore' })
  }

  commit(): void {
    this.git('add', '.')
    this.git('commit', '-m', 'Save')
  }

  situation(changes: Partial<Situation> = {}): Situation {
    return { cwd: this.root, root: this.root, locations: this.locations, mode: 'acceptEdits', rules: [], ...changes }
  }

  judge(command: string, changes?: Partial<Situation>, facts: Facts = nodeFacts): Promise<Judgement> {
    return judgeCall({ name: 'Bash', input: { command } }, this.situation(changes), facts)
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true })
  }
}

/** Rows of a verdict and a command, one to a line. `⏎` in a command stands for a line break. */
export function rowsOf(table: string): [verdict: string, command: string][] {
  const rows = table.split('\n').map((line) => /^\s*(\w+) +(.*)$/.exec(line))
  return rows.flatMap((row) => (row ? [[row[1] ?? '', (row[2] ?? '').replaceAll('⏎', '\n')] as [string, string]] : []))
}
