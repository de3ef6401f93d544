// Keeps the agent from editing files that a tool writes.
import { basename } from 'node:path'
import type { Gaffer } from 'gaffer-hooks'

const WRITTEN_BY = new Map([
  ['package-lock.json', 'npm install'],
  ['pnpm-lock.yaml', 'pnpm install'],
  ['Cargo.lock', 'cargo update'],
  ['uv.lock', 'uv lock'],
])

export default (gaffer: Gaffer) => {
  gaffer.on('PreEdit', ({ file }) => {
    const command = WRITTEN_BY.get(basename(file.path))
    if (command) return { verdict: 'deny', reason: `This file is generated. Run \`${command}\` instead.` }
  })
}
