import { existsSync } from 'node:fs'
import { join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { entriesOf } from '../../system/files.ts'
import type { Job } from '../jobs/job.ts'
import { readSmall } from './documents.ts'
import { git } from './git.ts'
import { isProjectFolder } from './scope.ts'

export const MAX_FILES = 200_000

/** Where git can't say what is ignored, these are taken to be. */
const NEVER_WALKED = ['.git', '.hg', '.svn', '.cache', '.venv', 'venv', '__pycache__', 'node_modules']

export interface ProjectFiles {
  /** From the project's folder, in order. */
  paths: string[]
  /** Absent outside git. */
  tracked?: Set<string>
  /** Sentences about what is missing from the list. */
  gaps: string[]
}

/** The files that are tracked or not ignored, less those that `workers.ignore` names. */
export async function listFiles({ root, locations, settings }: Job): Promise<ProjectFiles> {
  if (!isProjectFolder(root, locations)) return { paths: [], gaps: [`${root} is not a project, so it is not scanned.`] }
  const [tracked, untracked] = await Promise.all([gitPaths(root, '--cached'), gitPaths(root, '--others')])
  // A repository lists nothing for a folder that it ignores, such as a project below a home folder kept in git.
  const inGit = tracked.length + untracked.length > 0
  const unwanted = matcher(settings.config.workers.ignore)
  const listed = inGit ? [...new Set([...tracked, ...untracked])] : walk(root)
  const paths = listed.filter((path) => !path.endsWith('/') && !unwanted.ignores(path)).sort()
  return {
    paths: paths.slice(0, MAX_FILES),
    tracked: inGit ? new Set(tracked) : undefined,
    gaps: listed.length > MAX_FILES ? [`Only the first ${MAX_FILES} files were looked at.`] : [],
  }
}

/** Matches paths from the project's folder against patterns written as in `.gitignore`. */
export function matcher(patterns: string | readonly string[]): Ignore {
  return ignore({ ignoreCase: false, allowRelativePaths: true }).add(patterns)
}

async function gitPaths(root: string, which: string): Promise<string[]> {
  return (await git(root, ['ls-files', '-z', which, '--exclude-standard']))?.split('\0').filter(Boolean) ?? []
}

/** As git would: each `.gitignore` rules its own folder, and links and other repositories are not entered. */
function walk(root: string): string[] {
  const paths: string[] = []
  const folders = [{ prefix: '', rules: [] as { prefix: string; ignored: Ignore }[] }]
  for (const { prefix, rules: inherited } of folders) {
    if (paths.length > MAX_FILES || folders.length > MAX_FILES) break
    const own = readSmall(join(root, prefix, '.gitignore'))
    const rules = own ? [{ prefix, ignored: matcher(own) }, ...inherited] : inherited
    for (const entry of entriesOf(join(root, prefix))) {
      const path = `${prefix}${entry.name}${entry.isDirectory() ? '/' : ''}`
      const verdicts = rules.map((rule) => rule.ignored.test(path.slice(rule.prefix.length)))
      const nearest = verdicts.find(({ ignored, unignored }) => ignored || unignored)
      if (nearest?.ignored || NEVER_WALKED.includes(entry.name)) continue
      if (entry.isFile()) paths.push(path)
      else if (entry.isDirectory() && !existsSync(join(root, path, '.git'))) folders.push({ prefix: path, rules })
    }
  }
  return paths
}
