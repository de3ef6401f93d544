import { printable } from '../../core/text.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../core/units.ts'

export const NOTHING = '–'
export const HOST_NAMES = { claude: 'Claude Code', codex: 'Codex', antigravity: 'Antigravity' }

const numbers = (options: Intl.NumberFormatOptions): ((value: number) => string) =>
  new Intl.NumberFormat('en', options).format
const times = (options: Intl.DateTimeFormatOptions): ((at: number) => string) =>
  new Intl.DateTimeFormat('en-GB', options).format

export const count = numbers({})
export const brief = numbers({ notation: 'compact', maximumSignificantDigits: 3 })
export const percent = numbers({ style: 'percent' })
const twoDigits = numbers({ maximumSignificantDigits: 2 })

export const clock = times({ timeStyle: 'short' })
const exactClock = times({ timeStyle: 'medium' })
export const day = times({ day: 'numeric', month: 'short' })
export const moment = times({ dateStyle: 'medium', timeStyle: 'medium' })

export const counted = (amount: number, noun: string): string => `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`
export const period = (from: number, to: number): string => `${day(from)}, ${clock(from)}–${clock(to)}`

/** The time alone for today, and with its day for any other. */
export function when(at: number): string {
  return new Date(at).toDateString() === new Date().toDateString() ? exactClock(at) : `${day(at)} ${clock(at)}`
}

export function duration(ms: number | undefined): string {
  if (ms === undefined) return NOTHING
  if (ms < SECOND) return `${ms < 100 ? twoDigits(ms) : Math.round(ms)} ms`
  if (ms < MINUTE) return `${twoDigits(ms / SECOND)} s`
  if (ms < HOUR) return `${Math.round(ms / MINUTE)} min`
  return ms < 2 * DAY ? `${twoDigits(ms / HOUR)} h` : `${Math.round(ms / DAY)} days`
}

export const since = (at: number): string => duration(Math.max(1, Math.round((Date.now() - at) / SECOND)) * SECOND)

export const projectName = (root: string): string => printable(root.split('/').findLast(Boolean) ?? root)
