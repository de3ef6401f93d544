import type { Frame } from './line.ts'
import { GUESS, isUnknown, NEXT, SECRET, STAR, TOKEN, UNKNOWN } from './marks.ts'
import { absolute, folded, isWithin } from './paths.ts'
import { lazyPattern, namePattern } from './patterns.ts'
import { ENVIRONMENT } from './programs/table.ts'
import { type Scope, withVariable } from './scope.ts'

const secretNames = lazyPattern(() => namePattern(ENVIRONMENT.secret, 'i'))
const tokenNames = lazyPattern(() => namePattern(ENVIRONMENT.tokens))
const steeringNames = lazyPattern(() => namePattern(ENVIRONMENT.steering))
const searchPathNames = lazyPattern(() => namePattern(ENVIRONMENT.searchPaths))
const outputNames = lazyPattern(() => namePattern(ENVIRONMENT.outputs))
const harmlessSettings = lazyPattern(() => new RegExp(`^(?:${ENVIRONMENT.harmless.join('|')})$`))
const installedFolders = lazyPattern(() => namePattern(ENVIRONMENT.installedFolders))
const toolFolders = lazyPattern(() => namePattern(ENVIRONMENT.toolFolders))

const MAX_VARIABLES = 200
const HOLDS_COMMAND = /(?:PAGER|EDITOR|VISUAL|BROWSER|ASKPASS|_COMMAND|_CMD|_EXTERNAL_DIFF)$/
const REMOTE_URL = /:\/\/(?![^/]*\b(?:localhost|127\.0\.0\.1)(?:[:/]|$)|\/)/

/** The shell runs the substitution in a value such as `a[$(…)]` wherever it expects a number or a name. */
export const hasLiveSubscript = (text: string): boolean => text.includes('[') && /\$\(|`/.test(text)

export const isSecretName = (name: string): boolean => secretNames().test(name)

/** Whether programs in this folder were installed, so that their names can be trusted. */
export function holdsInstalledPrograms(folder: string, { line }: Frame): boolean {
  const { root } = line
  const { home } = line.where
  if (isUnknown(folder)) return false
  if (isWithin(folder, root) && toolFolders().test(folder.slice(root.length))) return true
  return installedFolders().test(isWithin(folder, home) ? `~${folder.slice(home.length)}` : folder)
}

/** A variable's value, with the items of an array parted by `NEXT`. */
export function variableValue(name: string, scope: Scope, frame: Frame): string {
  // The shell sets these by itself, whatever the line has made of them.
  if (name === '_' || name === 'BASH_REMATCH') return UNKNOWN
  const own = scope.variables.get(name === '*' ? '@' : name)
  if (own !== undefined) return own
  if (/^[1-9]/.test(name)) {
    const list = scope.variables.get('@') ?? UNKNOWN
    const items = list.split(NEXT)
    // A glob stands for any number of items, so none after it has a known place.
    const isShifted = items.slice(0, Number(name) - 1).some((item) => item.includes(STAR))
    return isUnknown(list) || isShifted ? UNKNOWN : (items[Number(name) - 1] ?? '')
  }
  const { home } = frame.line.where
  if (name === 'HOME') return home
  if (name === 'IFS') return ' '
  if (name === 'PWD') return scope.folders.length === 1 ? (scope.folders[0] ?? UNKNOWN) : UNKNOWN
  if (Object.hasOwn(ENVIRONMENT.usual, name)) return `${ENVIRONMENT.usual[name]?.replace('~', home)}${GUESS}`
  if (tokenNames().test(name)) return TOKEN
  return isSecretName(name) ? SECRET : UNKNOWN
}

/** Sets a variable, and notes when that changes what later programs run or where they act. */
export function assign(name: string, value: string, scope: Scope, frame: Frame): Scope {
  frame.line.spend(scope.variables.size * (scope.variables.size > MAX_VARIABLES ? 100 : 1))
  if (frame.origin) frame.line.assigned.add(`${name}=${value}`)
  if (name.startsWith('GAFFER_')) frame.line.obscure(frame, `sets ${name}, which moves Gaffer's files`)
  else if (hasLiveSubscript(value)) frame.line.obscure(frame, `sets ${name} to text that the shell may run`, true)
  else if (steers(name, value, scope, frame)) {
    frame.line.obscure(frame, `sets ${name}, which changes what programs run or where they act`, true)
    if (HOLDS_COMMAND.test(name) && value.includes(' ')) frame.line.traps.push(value)
  }
  if (outputNames().test(name) && value !== '') {
    const written = scope.folders.map(
      (from) => ({ kind: 'write', how: 'output', path: absolute(value, from) }) as const,
    )
    frame.line.begin([], frame, written)
  }
  return withVariable(scope, name, value)
}

function steers(name: string, value: string, scope: Scope, frame: Frame): boolean {
  if (searchPathNames().test(name)) {
    const { root } = frame.line
    const inherited = variableValue(name, { ...scope, variables: new Map() }, frame)
    return value.split(':').some((entry) => {
      if (entry === inherited && inherited !== UNKNOWN) return false
      return scope.folders.some((from) => {
        const folder = folded(absolute(entry.replaceAll(GUESS, ''), from))
        return name === 'PATH' ? !holdsInstalledPrograms(folder, frame) : !isWithin(folder, root)
      })
    })
  }
  if (steeringNames().test(name)) return !harmlessSettings().test(`${name}=${value}`)
  return /_(?:URL|URI|DSN|ENDPOINT)$/.test(name) && REMOTE_URL.test(value)
}
