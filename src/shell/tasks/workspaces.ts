import type { Call } from '../call.ts'
import { UNKNOWN } from '../marks.ts'
import { baseName, child, folded } from '../paths.ts'
import { nearestFile } from './task.ts'

/** In a larger monorepo, only a workspace whose folder is named like it is found. */
const MAX_WORKSPACES = 30
const LISTED_IN_JSON = /"workspaces"\s*:\s*(?:\{[^[\]]*)?\[([^\]]*)\]/
const LISTED_IN_YAML = /^packages:(.*(?:\n[ \t#-].*|\n(?=\n))*)/m

/** The folders of the workspaces that have one of these names or paths. A name that isn't plain may mean any. */
export function workspacesOf(call: Call, filters: readonly string[]): string[] {
  const { line } = call.frame
  const { root } = line
  const folders = [...new Set([call.cwd, root].flatMap((top) => foldersListedIn({ ...call, cwd: top })))]
  const isNamedLike = (folder: string): boolean => filters.some((filter) => baseName(filter) === baseName(folder))
  const candidates = folders.length > MAX_WORKSPACES ? folders.filter(isNamedLike) : folders
  const takesAll = filters.length === 0 || filters.some((filter) => /[^\w@/.-]|\.\.\./.test(filter))
  return candidates.filter((folder) => {
    const manifest = line.file(child(folder, 'package.json'))
    if (manifest === undefined) return false
    const name = /"name"\s*:\s*"([^"]*)"/.exec(manifest)?.[1] ?? ''
    return takesAll || manifest === UNKNOWN || isNamedLike(folder) || isNamedLike(name)
  })
}

function foldersListedIn(call: Call): string[] {
  const listIn = (name: string, list: RegExp): string =>
    list.exec(nearestFile(call, [name], false)?.text ?? '')?.[1] ?? ''
  const lists = `${listIn('package.json', LISTED_IN_JSON)} ${listIn('pnpm-workspace.yaml', LISTED_IN_YAML)}`
  return (lists.replace(/#.*|!\S+/g, '').match(/[\w.@*][\w.@*/-]*/g) ?? []).flatMap((glob) => {
    const [parent = '', rest] = glob.split('*')
    const folder = folded(`${call.cwd}/${parent.replace(/^\.\//, '').replace(rest === undefined ? '' : /[^/]*$/, '')}`)
    return rest === undefined ? [folder] : call.frame.line.foldersIn(folder).map((name) => child(folder, name))
  })
}
