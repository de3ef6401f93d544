import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { remember } from '../core/bounded.ts'
import { readText } from '../system/files.ts'

const MAX_ROOTS = 1000
const projects = new Map<string, string>()

/** The work trees of one repository are one project, since parallel agents each get a new one. */
export function projectOf(root: string): string {
  const project = projects.get(root) ?? mainWorkTree(root) ?? root
  remember(projects, root, project, MAX_ROOTS)
  return project
}

function mainWorkTree(root: string): string | undefined {
  const pointer = join(root, '.git')
  if (!statSync(pointer, { throwIfNoEntry: false })?.isFile()) return undefined
  const main = /^gitdir: (.+?)(?:\/\.git)?\/worktrees\/[^/]+$/m.exec(readText(pointer) ?? '')?.[1]
  return main && resolve(root, main)
}
