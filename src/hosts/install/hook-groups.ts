import { fields, list } from '../payload.ts'
import type { JsonFile } from './json-file.ts'

/** Claude Code and Codex both keep `hooks.EVENT[]`, a list of these. */
export interface HookGroup {
  matcher?: string
  hooks: Record<string, unknown>[]
}

export type IsOurs = (handler: Record<string, unknown>) => boolean

/** Our handlers for an event, wherever the user has moved them. */
export function ourHandlers(file: JsonFile, event: string, isOurs: IsOurs): Record<string, unknown>[] {
  return list(file.get(['hooks', event]))
    .flatMap(handlersOf)
    .filter(isOurs)
}

export function hookedEvents(file: JsonFile, isOurs: IsOurs): string[] {
  return Object.keys(fields(file.get(['hooks']))).filter((event) => ourHandlers(file, event, isOurs).length > 0)
}

/** Leaves exactly `wanted` of ours in the file. Ours keep their places and new ones go last: Codex's trust is by position. */
export function setGroups(file: JsonFile, wanted: Record<string, HookGroup>, isOurs: IsOurs): void {
  const names = Object.keys(wanted)
  const what = names.length > 0 ? `hooks for ${names.join(', ')}` : "Gaffer's hooks"
  for (const event of new Set([...hookedEvents(file, isOurs), ...names])) {
    const groups = (): Record<string, unknown>[][] => list(file.get(['hooks', event])).map(handlersOf)
    const isWhollyOurs = (handlers: Record<string, unknown>[]): boolean => handlers.length > 0 && handlers.every(isOurs)
    const kept = wanted[event] ? groups().findIndex(isWhollyOurs) : -1

    for (const [at, handlers] of [...groups().entries()].reverse()) {
      if (at === kept) continue
      const mine = handlers.flatMap((handler, index) => (isOurs(handler) ? [['hooks', index]] : []))
      for (const path of isWhollyOurs(handlers) ? [[]] : mine.reverse())
        file.remove(['hooks', event, at, ...path], what)
    }
    if (wanted[event]) file.set(['hooks', event, kept >= 0 ? kept : groups().length], wanted[event], what)
  }
}

export function handlersOf(group: unknown): Record<string, unknown>[] {
  return list(fields(group).hooks).map(fields)
}
