import { derivedFrom, TOKEN, UNKNOWN } from './marks.ts'

/** The shell's state at one point of a line, over all the ways to get there. It is never changed in place. */
export interface Scope {
  /** Each folder that the shell may be in, since a `cd` may fail. */
  folders: readonly string[]
  variables: ReadonlyMap<string, string>
}

/** The state after a command has succeeded or failed. One that can't happen is absent. */
export interface Outcome {
  ok?: Scope
  failed?: Scope
  /** What it prints, with marks. */
  output: string
}

const MAX_FOLDERS = 4

export const either = (scope: Scope, output = ''): Outcome => ({ ok: scope, failed: scope, output })
export const after = (outcome: Outcome): Scope | undefined => merge(outcome.ok, outcome.failed)

export function withVariable(scope: Scope, name: string, value: string): Scope {
  return { folders: scope.folders, variables: new Map(scope.variables).set(name, value) }
}

export function withFolders(scope: Scope, folders: readonly string[]): Scope {
  const distinct = [...new Set(folders)]
  const lost = distinct.length > MAX_FOLDERS || distinct.includes(UNKNOWN)
  return { folders: lost ? [UNKNOWN] : distinct, variables: scope.variables }
}

/** Sets `$1`, `$2` and `$@`. With no list they become unknown. */
export function withArguments(scope: Scope, list: string = UNKNOWN): Scope {
  return withVariable(scope, '@', list)
}

/** What holds whichever of two ways was taken. */
export function merge(a: Scope | undefined, b: Scope | undefined): Scope | undefined {
  if (!a || !b || a === b) return a ?? b
  const { folders } = a.folders === b.folders ? a : withFolders(a, [...a.folders, ...b.folders])
  if (a.variables === b.variables) return { folders, variables: a.variables }
  const variables = new Map<string, string>()
  for (const name of new Set([...a.variables.keys(), ...b.variables.keys()])) {
    variables.set(name, commonValue(a.variables.get(name) ?? UNKNOWN, b.variables.get(name) ?? UNKNOWN))
  }
  return { folders, variables }
}

function commonValue(a: string, b: string): string {
  if (a === b) return a
  return [a, b].every((value) => value === TOKEN || /^\d+$/.test(value)) ? TOKEN : derivedFrom(a + b)
}

export function isSame(a: Scope, b: Scope): boolean {
  if (a.folders.join() !== b.folders.join() || a.variables.size !== b.variables.size) return false
  return a.variables === b.variables || [...a.variables].every(([name, value]) => b.variables.get(name) === value)
}
