import { matches, ONE, STAR } from '../shell/marks.ts'

/** Whether text matches a pattern in which `*` stands for anything and `?` for one character. */
export function matchesText(pattern: string, text: string): boolean {
  return matches(pattern.replaceAll('*', STAR).replaceAll('?', ONE), text)
}

/**
 * Whether a path, or a folder that holds it, matches an absolute glob. `*` stays within a name and `**` crosses
 * folders. With `orBeneath`, a folder in which the glob could match counts too.
 */
export function matchesPath(glob: string, path: string, orBeneath = false): boolean {
  const wanted = glob.split('/').filter(Boolean)
  const skipStars = (at: number): number[] => (wanted[at] === '**' ? [at, ...skipStars(at + 1)] : [at])
  let positions = skipStars(0)
  for (const name of path.split('/').filter(Boolean)) {
    if (positions.includes(wanted.length)) return true
    const next = positions.flatMap((at) => {
      if (wanted[at] === '**') return skipStars(at)
      return matchesText(wanted[at] ?? '', name) ? skipStars(at + 1) : []
    })
    positions = [...new Set(next)]
  }
  // A glob that starts with `**` could match beneath any folder, which says nothing about this one.
  return positions.some((at) => at === wanted.length || (orBeneath && !wanted.slice(0, at + 1).includes('**')))
}
