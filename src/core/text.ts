const MAX_DOLLAR_PLACES = 8

/** Keeps the start and the end of long text, where commands and their output say the most. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text
  const head = Math.floor(limit / 4)
  return `${text.slice(0, head)}\n…\n${text.slice(head - limit)}`
}

/** Makes anybody's text safe for a terminal: control characters are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (char) => {
    return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  })
}

/** Printable text on one line of at most `width` characters. */
export function oneLine(text: string, width: number): string {
  const line = printable(
    text
      .slice(0, width * 4)
      .replace(/\s+/g, ' ')
      .trim(),
  )
  return line.length > width ? `${line.slice(0, width - 1)}…` : line
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** To the cent, or to two digits where that would hide it: a question to Jev costs a thousandth of a cent. */
export function dollars(usd: number): string {
  const amount = Math.abs(usd)
  const places = amount === 0 || amount >= 0.1 ? 2 : 1 - Math.floor(Math.log10(amount))
  return `${usd < 0 ? '-' : ''}$${amount.toFixed(Math.min(places, MAX_DOLLAR_PLACES))}`
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
