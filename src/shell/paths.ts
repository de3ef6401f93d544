import { isUnknown } from './marks.ts'

export const baseName = (path: string): string => withoutSlash(path).slice(withoutSlash(path).lastIndexOf('/') + 1)
export const parentOf = (path: string): string => path.slice(0, Math.max(1, path.lastIndexOf('/')))
export const child = (folder: string, name: string): string => (folder === '/' ? `/${name}` : `${folder}/${name}`)

export function withoutSlash(path: string): string {
  let end = path.length
  while (end > 1 && path[end - 1] === '/') end -= 1
  return path.slice(0, end)
}

/** Whether `path` is `folder` or lies in it. */
export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/' || folder === '/')
}

export const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a)

/** Keeps `..` and a final slash, because after a link they change where the path leads. */
export function absolute(path: string, cwd: string): string {
  if (path === '.') return cwd
  const whole = path.startsWith('/') || isUnknown(path.charAt(0)) ? path : child(cwd, path)
  return whole.replace(/\/(?:\.?\/)+/g, '/').replace(/\/\.$/, '/')
}

/** Folds `..` by the text alone, as `cd` does. */
export function folded(path: string): string {
  if (!path.includes('/..') || isUnknown(path)) return withoutSlash(path)
  const kept: string[] = []
  for (const name of path.split('/')) {
    if (name === '..') kept.pop()
    else if (name) kept.push(name)
  }
  return `/${kept.join('/')}`
}
