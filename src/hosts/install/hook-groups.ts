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
  return groupsOf(file, event).flat().filter(isOurs)
}

export function hookedEvents(file: JsonFile, isOurs: IsOurs): string[] {
  return Object.keys(fields(file.get(['hooks']))).filter((event) => ourHandlers(file, event, isOurs).length > 0)
}

/**
 * Ours keep their places and new ones go last: Codex's trust is by position. Other events are left alone, since the
 * user may have hooked one with our command.
 */
export function setGroups(file: JsonFile, wanted: Record<string, HookGroup>, isOurs: IsOurs): void {
  const what = `hooks for ${Object.keys(wanted).join(', ')}`
  for (const [event, group] of Object.entries(wanted)) {
    const kept = groupsOf(file, event).findIndex((handlers) => isWhollyOurs(handlers, isOurs))
    removeOurs(file, event, isOurs, what, kept)
    file.set(['hooks', event, kept >= 0 ? kept : groupsOf(file, event).length], group, what)
  }
}

export function removeGroups(file: JsonFile, isOurs: IsOurs): void {
  for (const event of hookedEvents(file, isOurs)) removeOurs(file, event, isOurs, "Gaffer's hooks")
}

/** From the last to the first, so that no removal moves what is still to be removed. */
function removeOurs(file: JsonFile, event: string, isOurs: IsOurs, what: string, keptGroup?: number): void {
  for (const [at, handlers] of [...groupsOf(file, event).entries()].reverse()) {
    if (at === keptGroup) continue
    if (isWhollyOurs(handlers, isOurs)) {
      file.remove(['hooks', event, at], what)
      continue
    }
    for (const [index, handler] of [...handlers.entries()].reverse()) {
      if (isOurs(handler)) file.remove(['hooks', event, at, 'hooks', index], what)
    }
  }
}

function isWhollyOurs(handlers: Record<string, unknown>[], isOurs: IsOurs): boolean {
  return handlers.length > 0 && handlers.every(isOurs)
}

function groupsOf(file: JsonFile, event: string): Record<string, unknown>[][] {
  return list(file.get(['hooks', event])).map(handlersOf)
}

export function handlersOf(group: unknown): Record<string, unknown>[] {
  return list(fields(group).hooks).map(fields)
}
