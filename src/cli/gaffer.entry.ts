#!/usr/bin/env node
const [command, ...rest] = process.argv.slice(2)

// `gaffer hook` runs for every event of some hosts, and has no time to load the argument parser.
if (command === 'hook' && !rest.includes('--help')) import('./hook.ts').then(({ hook }) => hook(rest))
else import('./program.ts').then(({ run }) => run(process.argv))
