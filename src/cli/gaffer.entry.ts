#!/usr/bin/env node
import { hook } from './hook.ts'

const [command, ...rest] = process.argv.slice(2)
const words = rest[0] === '--json' ? rest.slice(1) : rest

// `gaffer hook` runs for every event of some hosts, and has no time to load the argument parser.
if (command === 'hook' && !rest.includes('--help') && !rest.includes('-h')) void hook(rest)
// Nor has `gaffer check COMMAND`, which needs none.
else if (command === 'check' && words.length === 1 && !words[0]?.startsWith('-')) {
  void import('./load-check.ts').then(({ check }) => check(words, { mode: 'default', json: rest[0] === '--json' }))
} else void import('./program.ts').then(({ run }) => run(process.argv))
