// The build runs this with a scratch home. V8 compiles a function when it is first called, so some commands are judged first.
import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type * as Check from '../src/cli/check.entry.ts'
import { bytecodePath, loadPrecompiled } from '../src/cli/precompiled.ts'

const SAMPLES = [
  'git status --short && npm test 2>&1 | tail -5',
  'cd src; grep -n "$NAME" *.ts > /tmp/a',
  'rm -rf notes',
]

const file = resolve(process.argv[2] ?? '')
writeFileSync(bytecodePath(file), '')
const { exports, script } = loadPrecompiled<typeof Check>(file)
for (const command of SAMPLES) await exports.check([command], { mode: 'default' })
writeFileSync(bytecodePath(file), script.createCachedData())
