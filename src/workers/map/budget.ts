/** Paths and commands make more tokens than prose does, so this is set low. */
export const CHARS_PER_TOKEN = 3

/** Room for ", and 123456 more". */
const TAIL_CHARS = 18

/**
 * One line for each section, with the items that fit in `tokens` all together. Sections take turns, so a long one
 * can't crowd out the rest. Returns the lines, and how many items each section kept.
 */
export function fitToBudget<Title extends string>(
  sections: Record<Title, string[]>,
  tokens: number,
): { lines: string[]; kept: Record<Title, number> } {
  const all = (Object.entries(sections) as [Title, string[]][]).map(([title, items]) => ({ title, items, kept: 0 }))
  let room = tokens * CHARS_PER_TOKEN
  for (let growing = all; growing.length > 0; ) {
    growing = growing.filter((section) => {
      const item = section.items[section.kept]
      const frame = section.kept === 0 ? section.title.length + TAIL_CHARS : 0
      const cost = `, ${item}`.length + frame
      if (item === undefined || cost > room) return false
      room -= cost
      section.kept++
      return true
    })
  }
  const lines = all
    .filter(({ kept }) => kept > 0)
    .map(({ title, items, kept }) => {
      return `${title}: ${items.slice(0, kept).join(', ')}${kept < items.length ? `, and ${items.length - kept} more` : ''}`
    })
  return { lines, kept: Object.fromEntries(all.map(({ title, kept }) => [title, kept])) as Record<Title, number> }
}
