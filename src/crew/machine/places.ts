import { existsSync } from 'node:fs'
import { hostname } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { remember } from '../../core/bounded.ts'
import { nodeFacts } from '../../system/facts.ts'
import { realFolder } from '../../system/files.ts'
import type { Place } from '../overlap.ts'
import { workTreeOf } from './work-tree.ts'

const MAX_PROJECTS = 256
const projects = new Map<string, Promise<string>>()

/** One name for a repository however it was cloned: no scheme, login, port, query or `.git`. */
export function projectName(remote: string): string {
  const bare = remote
    .trim()
    .replace(/^[^/]*:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(/\?.*/s, '')
  return bare
    .replace(/:\d+\/|:/, '/')
    .replace(/(\.git)?\/*$/, '')
    .toLowerCase()
}

/** A project is known by its `origin`, so that clones and work trees agree; without one, by its folder. */
export function projectOf(workTree: string): Promise<string> {
  const project =
    projects.get(workTree) ??
    Promise.resolve(nodeFacts.git(workTree, ['config', '--get', 'remote.origin.url'])).then(
      (origin) => (origin?.status === 0 && projectName(origin.stdout)) || workTree,
    )
  remember(projects, workTree, project, MAX_PROJECTS)
  return project
}

/** The names of a real path: within its project, if it has one, and then on this machine. */
export async function placesOf(path: string): Promise<[Place, ...Place[]]> {
  const onMachine = { project: hostname(), path }
  const workTree = workTreeOf(path)
  return workTree
    ? [{ project: await projectOf(workTree), path: relative(workTree, path) || '.' }, onMachine]
    : [onMachine]
}

/** Follows links as far as the path exists. */
function realPath(path: string): string {
  return existsSync(path) ? realFolder(path) : join(realPath(dirname(path)), basename(path))
}

/** Respells a lock's path as all machines do, which only this one can. A project that the caller guessed is replaced. */
export async function withPlace(
  tool: string,
  args: Record<string, unknown>,
  folder: string,
): Promise<Record<string, unknown>> {
  if (tool !== 'acquire_lock' && tool !== 'release_lock') return args
  const { name, ...rest } = args
  const isPathAsName = !args.path && typeof name === 'string' && isAbsolute(name)
  const path = isPathAsName ? name : args.path
  if (typeof path !== 'string' || path === '')
    return { ...args, project: (await placesOf(realPath(folder)))[0].project }
  const [place] = await placesOf(realPath(resolve(folder, path)))
  return { ...(isPathAsName ? rest : args), ...place }
}
