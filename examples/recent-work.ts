// Starts each conversation with the latest commits and what is not committed yet.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Gaffer } from 'gaffer-hooks'

const MAX_CHARS = 2000

async function git(...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)('git', args).catch(() => ({ stdout: '' }))
  return stdout.slice(0, MAX_CHARS)
}

export default (gaffer: Gaffer) => {
  gaffer.on('SessionStart', async () => {
    const [commits, changes] = await Promise.all([git('log', '-5', '--oneline'), git('status', '--short')])
    if (commits) return { context: `Latest commits:\n${commits}\nNot committed:\n${changes || 'nothing'}` }
  })
}
