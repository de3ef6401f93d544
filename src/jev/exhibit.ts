import { isUtf8 } from 'node:buffer'
import { basename, relative } from 'node:path'
import { Sources } from '../config/sources.ts'
import { realPathOf } from '../config/trust.ts'
import type { Locations } from '../core/locations.ts'
import { findSecrets } from '../secrets/find.ts'
import { stripComments } from '../shell/comments.ts'

export const MAX_COMMAND_LENGTH = 16_000
export const MAX_SCRIPT_BYTES = 16 * 1024
const MAX_SCRIPTS = 3

const SHELL_SCRIPT = /^#!.*\b(?:ba|z|da|k)?sh\b/
/** In other languages only plain prose goes: with a quote or a bracket in it, the line might be code. */
const PROSE_COMMENT = /^[ \t]*(?:#|\/\/) [\w ,.:!?-]*\r?\n/gm
const CREDENTIALS =
  /(?:^|\/)(?:\.env[^/]*|\.netrc|\.npmrc|credentials[^/]*|secrets?(?:\.[^/]*)?|[^/]*\.(?:env|pem|key))$|\/\.(?:ssh|aws|gnupg|kube)\//
const COULD_BE_CODE = /[\s`;|&<>(]/

/** What Jev is shown of a command. */
export interface Exhibit {
  state: { command: string; project_folder: string; working_folder: string; scripts?: Record<string, string> }
  /** What Jev does not get to see, and so can't vouch for. */
  unseen?: string
}

interface Subject {
  command: string
  scripts: readonly string[]
  root: string
  cwd: string
}

export function exhibitOf({ command, scripts, root, cwd }: Subject, locations: Locations): Exhibit {
  const fromHome = (path: string): string => `${path}/`.replace(`${locations.home}/`, '~/').slice(0, -1)
  const exhibit: Exhibit = {
    state: { command: stripComments(command), project_folder: fromHome(root), working_folder: fromHome(cwd) },
  }
  for (const [index, path] of scripts.entries()) {
    const text = index < MAX_SCRIPTS ? readScript(path, locations) : undefined
    if (text === undefined) exhibit.unseen = basename(path)
    else exhibit.state.scripts = { ...exhibit.state.scripts, [relative(realPathOf(cwd), realPathOf(path))]: text }
  }
  const texts = [exhibit.state.command, ...Object.values(exhibit.state.scripts ?? {})]
  if (texts.some(maskHidesCode)) exhibit.unseen = 'text that was masked as a secret'
  return exhibit
}

function readScript(path: string, locations: Locations): string | undefined {
  const real = realPathOf(path)
  if (CREDENTIALS.test(path) || CREDENTIALS.test(real) || real.startsWith(`${realPathOf(locations.config)}/`))
    return undefined
  try {
    const bytes = new Sources().read(real, MAX_SCRIPT_BYTES)
    if (!bytes || !isUtf8(bytes) || bytes.includes(0)) return undefined
    const text = bytes.toString()
    const isShell = text.startsWith('#!')
      ? SHELL_SCRIPT.test(text) && !/\.(?!(?:ba|z)?sh$)\w+$/.test(real)
      : /\.(?:ba|z)?sh$/.test(real)
    return isShell ? stripComments(text) : text.replace(PROSE_COMMENT, '')
  } catch {
    return undefined
  }
}

/** `TOKEN="$(anything)"` must not be allowed because it looks harmless once masked. */
function maskHidesCode(text: string): boolean {
  return findSecrets(text).some(({ start, end }) => COULD_BE_CODE.test(text.slice(start, end)))
}
