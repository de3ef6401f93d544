import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openClaude } from './claude.ts'
import { bash } from './model.ts'

/** Makes `npm test` touch `megabytes` and keep them for `ms`, or until a file named `release` appears. */
export function writeJob(scratch, { megabytes, ms }) {
  scratch.write('package.json', { name: 'job', scripts: { test: 'node job.cjs' } })
  scratch.write(
    'job.cjs',
    `const fs = require('node:fs')
const note = (event) => fs.appendFileSync('jobs.log', JSON.stringify({ event, pid: process.pid, at: Date.now() }) + '\\n')
const began = Date.now()
note('start')
globalThis.kept = Buffer.alloc(${megabytes} * 2 ** 20, 1)
setInterval(() => {
  if (!fs.existsSync('job.cjs')) process.exit()
  if (Date.now() - began < ${ms} && !fs.existsSync('release')) return
  note('end')
  process.exit()
}, 20)
`,
  )
}

/** What the jobs themselves wrote down: `{ event, pid, at }`. */
export function jobLog(scratch) {
  const file = join(scratch.project, 'jobs.log')
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse) : []
}

export function mostAtOnce(log) {
  let running = 0
  return Math.max(0, ...log.map(({ event }) => (running += event === 'start' ? 1 : -1)))
}

/** A real client that has had a first turn, and runs `npm test` at each later one. */
export async function openWorker(scratch, { input = {}, ...options } = {}) {
  const window = await openClaude(scratch, { args: ['--allowedTools', 'Bash(npm test)'], ...options })
  await window.turn('Hello.')
  return Object.assign(window, {
    work() {
      window.model.steps.push(bash('npm test', input))
      return window.turn('Run the tests.')
    },
  })
}
