/** Compiles on first use, so that loading the analyser costs next to nothing. */
export function lazyPattern(compile: () => RegExp): () => RegExp {
  let pattern: RegExp | undefined
  return () => {
    pattern ??= compile()
    return pattern
  }
}

export const wordsOf = (list: string): string[] => list.trim().split(/\s+/)

/** Matches any one of a list of names, parted by spaces, in which `*` stands for anything. */
export function namePattern(names: string, flags = ''): RegExp {
  const choices = wordsOf(names).map((name) => name.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replaceAll('*', '.{0,200}'))
  return new RegExp(`^(?:${choices.join('|')})$`, flags)
}
