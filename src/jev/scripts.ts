import { isUtf8 } from 'node:buffer'
import { basename } from 'node:path'
import { Sources, statOf } from '../config/sources.ts'
import type { Judgement, Situation } from '../guard/judgement.ts'
import { isCredential } from '../guard/protected.ts'
import { stripComments } from '../shell/comments.ts'
import type { Part } from '../shell/effects.ts'
import { realFolder } from '../system/files.ts'

const MAX_SCRIPT_BYTES = 16 * 1024
const MAX_SCRIPTS = 3
const SHELL = /^(?:ba|z|da)?sh$/
/** In other languages only plain prose goes: with a quote or a bracket in it, the line might be code. */
const PROSE_COMMENT = /^[ \t]*(?:#|\/\/) [\w ,.:!?-]*\r?\n/gm

export interface Script {
  path: string
  /** Without comments. Absent when it may not or can't be shown. */
  text?: string
}

/** The files that a command would run. */
export function scriptsOf({ parts, scripts, changes }: Judgement, situation: Situation): Script[] {
  const root = realFolder(situation.root)
  const byShell = parts.flatMap(readByShell).map(realFolder)
  const byOthers = parts
    .flatMap(({ effects }) => effects)
    .flatMap((effect) => (effect.kind === 'run' && effect.script ? realFolder(effect.script) : []))
    // A file that is not there runs nothing, unless another step makes it.
    .filter((path) => statOf(path) || parts.length > 1)

  return [...new Set([...byShell, ...byOthers])].map((path, index) => {
    const isShell = byShell.includes(path)
    const isOurs = scripts.includes(path) || (isShell && path.startsWith(`${root}/`) && !isCredential(path, situation))
    const text = isOurs && index < MAX_SCRIPTS && !changes.includes(path) ? readScript(path) : undefined
    return { path, text: text && (isShell ? stripComments(text) : text.replace(PROSE_COMMENT, '')) }
  })
}

/** The guard follows a shell script itself, and tells of it as a file that is read. */
function readByShell({ argv: [program = ''], effects }: Part): string[] {
  const name = basename(program)
  return effects.flatMap((effect) => {
    return effect.kind === 'read' && (SHELL.test(name) || basename(effect.path) === name) ? effect.path : []
  })
}

function readScript(path: string): string | undefined {
  try {
    const bytes = new Sources().read(path, MAX_SCRIPT_BYTES)
    return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined
  } catch {
    return undefined
  }
}
