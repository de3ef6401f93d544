import { basename, relative } from 'node:path'
import type { Judgement, Situation } from '../guard/judgement.ts'
import { findSecrets } from '../secrets/find.ts'
import { judgementMasker, maskSecrets } from '../secrets/mask.ts'
import { stripComments } from '../shell/comments.ts'
import { realFolder } from '../system/files.ts'
import { scriptsOf } from './scripts.ts'

export const MAX_COMMAND_LENGTH = 16_000
/** The guard lists no more parts than this. */
const MAX_PARTS = 100
const COULD_BE_CODE = /[\s`;|&<>(]/

/** What Jev is shown of a command. */
export interface Exhibit {
  state: {
    command: string
    project_folder: string
    working_folder: string
    /** Not keyed by path: whatever lies under a key such as `bin/rotate-secret` is masked whole. */
    scripts?: { path: string; text: string }[]
    /** The unknown steps of a package script or a make target, which the command itself does not show. */
    also_runs?: string[]
  }
  /** What Jev does not get to see, and so can't vouch for. */
  unseen?: string
}

export function exhibitOf(command: string, judgement: Judgement, situation: Situation): Exhibit {
  const { root, cwd, locations } = situation
  const fromHome = (path: string): string => `${path}/`.replace(`${locations.home}/`, '~/').slice(0, -1)
  const state: Exhibit['state'] = {
    command: stripComments(command),
    project_folder: fromHome(root),
    working_folder: fromHome(cwd),
  }
  let unseen = judgement.parts.length >= MAX_PARTS ? 'all of its steps' : undefined
  for (const { path, text } of scriptsOf(judgement, situation)) {
    if (text === undefined) unseen = basename(path)
    else state.scripts = [...(state.scripts ?? []), { path: relative(realFolder(cwd), path), text }]
  }

  const texts = [state.command, ...(state.scripts ?? []).map(({ text }) => text)]
  // Jev reads the masked text, and `TOKEN=[masked]; $TOKEN` does not show it what runs.
  const masked = texts.map(maskSecrets)
  const isShown = (argv: string[]): boolean => {
    const words = maskSecrets(argv.join(' ')).split(/\s+/)
    return masked.some((text) => holdsInOrder(text, words))
  }
  const steps = judgement.parts
    .filter(({ verdict, argv }) => verdict !== 'allow' && !isShown(argv))
    .map(({ argv }) => argv)
  // Variables are expanded in a step, and then nothing marks the value of `$PASSWORD` as a secret.
  const mask = judgementMasker(texts.join('\n'), judgement)
  const shown = steps.map((argv) => argv.map(mask).map(quoted).join(' '))
  if (steps.length > 0) state.also_runs = shown
  const usesSecret = steps.flat().some((word) => mask(word) !== word)
  if (usesSecret || [...texts, ...shown].some(maskHidesCode)) unseen = 'text that was masked as a secret'
  return { state, unseen }
}

function holdsInOrder(text: string, words: readonly string[]): boolean {
  let from = 0
  return words.every((word) => {
    const at = text.indexOf(word, from)
    from = at + word.length
    return at >= 0
  })
}

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))

/** `TOKEN="$(anything)"` must not be allowed because it looks harmless once masked. */
function maskHidesCode(text: string): boolean {
  return findSecrets(text).some(({ start, end }) => COULD_BE_CODE.test(text.slice(start, end)))
}
