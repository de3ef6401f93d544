#!/usr/bin/env node
import('./program.ts').then(({ run }) => run(process.argv))
