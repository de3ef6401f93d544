#!/usr/bin/env node
import { hook } from './hook.ts'

const [command, ...rest] = process.argv.slice(2)

// `gaffer hook` runs for every event of some hosts, and has no time to load the argument parser.
if (command === 'hook' && !rest.includes('--help')) void hook(rest)
else void import('./program.ts').then(({ run }) => run(process.argv))
