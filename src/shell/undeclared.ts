import { act } from './actions.ts'
import type { Call } from './call.ts'
import type { Option } from './options.ts'

const NAMES_OUTPUT =
  /^-o$|^--?(?!show|no-|capture|disable|force)(?:[\w.-]*[-.])?(?:(?:out|output|dest|destination)(?:-?(?:file|dir|directory|path|folder))?|(?:junit|reports?|cache|build|data)-?(?:file|xml|dir|directory|location))(?:\.\w+)?$/i
const NAMES_FOLDER = /(?:dir|directory|path|folder|dest|location)$/i

/** Build tools have too many options to list, but one that says where output goes is usually named so. */
export function noteUndeclaredOutput(call: Call, { name, values, after }: Option): void {
  const value = values[0] ?? call.operands[after]
  if (value === undefined || !NAMES_OUTPUT.test(name)) return
  // An `o` inside a word that is read as a cluster, as in `-mode`, is no option.
  if (name === '-o' && !call.args.includes(name)) return
  // In a project's own task, an ignored folder is its output whatever it is called.
  act(call, NAMES_FOLDER.test(name) && !call.frame.origin ? 'clears' : 'output', value)
}
