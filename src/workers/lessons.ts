import { TIERS, type Tier } from '../core/tier.ts'
import type { Pattern } from '../hooks/events.ts'

export interface Fix extends Pattern {
  kind: 'fix'
  /** `instead` took the failed command's place; after the commands of `first`, the same command passed. */
  data: { failed: string; instead?: string; first?: string[] }
}

export interface FailedRoute extends Pattern {
  kind: 'failed-route'
  data: { keywords: string[]; tier: Tier }
}

/** What reflexion has noted. The daemon looks these up, so this file stays small. */
export type Lesson = Fix | FailedRoute

const LIKE_COMMAND = 0.75
const LIKE_PROMPT = 0.55
const MAX_TEXT_CHARS = 2000
const MAX_KEYWORDS = 40
const FILLER_WORDS = new Set(
  `a an and are as at be but by can could do for from how i in into is it me my of on or our please should so
   that the then this to we what when why will with would you your`.split(/\s+/),
)

export function keywordsOf(text: string): string[] {
  const words =
    text
      .slice(0, MAX_TEXT_CHARS)
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu) ?? []
  return [...new Set(words)].filter((word) => !FILLER_WORDS.has(word)).slice(0, MAX_KEYWORDS)
}

/** From 0, for no shared keyword, to 1 (Dice's coefficient). */
function likeness(a: readonly string[], b: readonly string[]): number {
  return (2 * a.filter((word) => b.includes(word)).length) / (a.length + b.length || 1)
}

/** A project's lessons, ready to be found by keyword. */
export class Lessons {
  readonly #fixes: { fix: Fix; failed: string[] }[]
  readonly #routes: FailedRoute[]

  constructor(lessons: readonly Lesson[]) {
    this.#fixes = lessons
      .filter((lesson) => lesson.kind === 'fix')
      .map((fix) => ({ fix, failed: keywordsOf(fix.data.failed) }))
    this.#routes = lessons.filter((lesson) => lesson.kind === 'failed-route')
  }

  /** The note on the failed command that is most like this one, unless this one already follows it. */
  fixFor(command: string): Fix | undefined {
    const words = keywordsOf(command)
    const [best] = this.#fixes
      .map(({ fix, failed }) => ({ fix, score: likeness(words, failed) }))
      .filter(({ score }) => score >= LIKE_COMMAND)
      .sort((a, b) => b.score - a.score)
    const instead = best?.fix.data.instead
    if (!best || instead === undefined || command.trim() === best.fix.data.failed) return best?.fix
    return likeness(words, keywordsOf(instead)) >= best.score ? undefined : best.fix
  }

  /** The highest tier that failed on a prompt like this one. */
  failedTier(prompt: string): Tier | undefined {
    const words = keywordsOf(prompt)
    const alike = this.#routes.filter(({ data }) => likeness(words, data.keywords) >= LIKE_PROMPT)
    return TIERS.findLast((tier) => alike.some(({ data }) => data.tier === tier))
  }
}
