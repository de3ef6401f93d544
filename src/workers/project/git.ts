import { Repositories } from '../../guard/repository.ts'
import { nodeFacts } from '../../system/facts.ts'
import { git as runGit } from '../../system/run-git.ts'

/** The worker's own timeout is the only one. */
const LIMITS = { timeout: 0, maxBuffer: 256 * 1024 * 1024 }
const NO_DRIVERS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules']

/** The guard's way of looking at git, which runs nothing that the repository configures. */
const repositories = new Repositories({ ...nodeFacts, git: (cwd, args, env) => runGit(cwd, args, env, LIMITS) }, false)

/** What git prints, or `undefined` when it fails. Not for a command that reads the work tree's files. */
export function git(root: string, args: string[]): Promise<string | undefined> {
  return repositories.ask(root, args)
}

/** The work tree against `HEAD`, as `--numstat` prints it. */
export async function uncommittedLines(root: string): Promise<string | undefined> {
  const repository = await repositories.holding(root)
  return repository && git(root, [...repository.muzzle, 'diff-index', '--numstat', ...NO_DRIVERS, 'HEAD', '--', '.'])
}
