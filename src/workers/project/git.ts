import { execFile } from 'node:child_process'

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024
const SETTINGS = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'log.showSignature=false', 'protocol.allow=never']

/** What git prints, or `undefined` when it fails. Nothing that the repository configures is run. */
export async function git(cwd: string, args: string[]): Promise<string | undefined> {
  const filters =
    args[0] === 'diff-index' ? await run(cwd, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.']) : ''
  return run(cwd, args, filters?.split('\0').filter(Boolean))
}

function run(cwd: string, args: string[], blanked: string[] = []): Promise<string | undefined> {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env
  const env: NodeJS.ProcessEnv = {
    ...inherited,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
  }
  env.GIT_CONFIG_COUNT = String(blanked.length)
  for (const [at, key] of blanked.entries()) {
    env[`GIT_CONFIG_KEY_${at}`] = key
    env[`GIT_CONFIG_VALUE_${at}`] = ''
  }
  const argv = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args]
  return new Promise((resolve) => {
    execFile('git', argv, { cwd, env, maxBuffer: MAX_OUTPUT_BYTES }, (error, stdout) =>
      resolve(error ? undefined : stdout),
    )
  })
}
