/**
 * What is known of a word is a string, in which marks stand for the rest. They are Unicode noncharacters,
 * and a command that holds one of its own is never allowed.
 */

/** Any text at all, or none. */
export const UNKNOWN = '\ufdd0'
/** Unknown text outside quotes, which may become several arguments. */
export const LOOSE = '\ufdd1'
/** Unknown text from a variable that holds a secret. */
export const SECRET = '\ufdd2'
/** Unknown text from the network, or out of an encoding. */
export const DOWNLOADED = '\ufdd3'
/** A plain token such as a number or a hash: not empty, no option and no way out of a folder. */
export const TOKEN = '\ufdd4'
/** A glob's `*`. */
export const STAR = '\ufdd5'
/** A glob's `?` or `[…]`. */
export const ONE = '\ufdd6'
/** Any depth of folders, as `find` and `**` search them. */
export const DEEP = '\ufdd7'
/** Has no width: the text around it is the usual value, and may be wrong. */
export const GUESS = '\ufdd8'
/** Parts the items of a list, such as `"$@"`. */
export const NEXT = '\ufdd9'

const MARKS = /[\ufdd0-\ufdd9]/g
const SHOWN = ['$…', '$…', '$…', '$…', '…', '*', '?', '**', '', ' ']

export const isMarked = (text: string): boolean => /[\ufdd0-\ufdd9]/.test(text)
export const isUnknown = (text: string): boolean => /[\ufdd0-\ufdd3]/.test(text)
export const isPattern = (text: string): boolean => /[\ufdd4-\ufdd7]/.test(text)

/** The text as a person would write it. */
export function shown(text: string): string {
  return isMarked(text) ? text.replace(MARKS, (mark) => SHOWN[mark.charCodeAt(0) - UNKNOWN.charCodeAt(0)] ?? '') : text
}

/** Unknown text made from `source`, which remembers where that came from. */
export function derivedFrom(source: string): string {
  if (source.includes(DOWNLOADED)) return DOWNLOADED
  return source.includes(SECRET) ? SECRET : UNKNOWN
}

/** Turns a glob's wildcards into marks. */
export function markGlob(glob: string): string {
  return glob.replace(/\*|\?|\[[^/[\]]+\]/g, (wildcard) => (wildcard === '*' ? STAR : ONE))
}

/** Whether a marked pattern matches all of `text`. It backtracks to the last star only, so it is never slow. */
export function matches(pattern: string, text: string): boolean {
  let at = 0
  let star = -1
  let resume = 0
  for (let index = 0; index < text.length; ) {
    const wanted = pattern[at]
    if (wanted === STAR || wanted === TOKEN) {
      star = at++
      resume = index
    } else if (wanted === ONE || wanted === text[index]) {
      at += 1
      index += 1
    } else if (star >= 0) {
      at = star + 1
      index = ++resume
    } else return false
  }
  while (pattern[at] === STAR) at += 1
  return at === pattern.length
}
