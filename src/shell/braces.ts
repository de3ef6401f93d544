import { TOKEN } from './marks.ts'

export const MAX_ALTERNATIVES = 256
const MAX_RANGE = 32

/** The words that text with braces stands for, or `undefined` when there are too many. */
export function expandBraces(text: string): string[] | undefined {
  const done: string[] = []
  const pending = [text]
  for (let turns = 0; turns < MAX_ALTERNATIVES * 2; turns += 1) {
    const word = pending.pop()
    if (word === undefined) return [...new Set(done)]
    const group = /\{([^{},]*,[^{}]*|-?\w+\.\.-?\w+(?:\.\.-?\d+)?)\}/.exec(word)
    const items = group && itemsOf(group[1] ?? '')
    if (!group) done.push(word)
    else if (!items) return undefined
    else {
      const [before, rest] = [word.slice(0, group.index), word.slice(group.index + group[0].length)]
      for (const item of items.reverse()) pending.push(before + item + rest)
    }
  }
  return undefined
}

function itemsOf(group: string): string[] | undefined {
  if (group.includes(',')) return group.split(',')
  const [from = '', to = '', step] = group.split('..')
  if (/^\d+$/.test(from + to)) {
    const count = Number(to) - Number(from) + 1
    const isSimple = !step && count > 0 && count <= MAX_RANGE && !/\b0\d/.test(group)
    return isSimple ? Array.from({ length: count }, (_, at) => `${Number(from) + at}`) : [TOKEN]
  }
  if (step || !/^([a-z]{2}|[A-Z]{2})$/.test(from + to) || from > to) return undefined
  const first = from.charCodeAt(0)
  return Array.from({ length: to.charCodeAt(0) - first + 1 }, (_, at) => String.fromCharCode(first + at))
}
