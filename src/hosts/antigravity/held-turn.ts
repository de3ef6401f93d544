import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { shortHash } from '../../core/hash.ts'
import { writeAtomically } from '../../system/files.ts'
import type { HookInput } from '../adapter.ts'
import { text } from '../payload.ts'

// Antigravity has no event for a prompt, and does not say that a turn was held. Were a held turn taken for a new
// one, the count of holds would start again and the turn might never end. So a held turn is marked by a file.

function markOf({ locations, payload }: HookInput): string {
  return join(locations.state, 'held-turns', shortHash(text(payload.conversationId)))
}

export function isHeld(input: HookInput): boolean {
  return existsSync(markOf(input))
}

/** Says whether the turn is now marked as held. One that can't be marked must be let go. */
export function markHeld(input: HookInput, holds: boolean): boolean {
  try {
    if (holds) writeAtomically(markOf(input), '')
    else rmSync(markOf(input), { force: true })
    return holds
  } catch {
    return false
  }
}
