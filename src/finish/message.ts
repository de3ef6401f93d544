/** What can be told of a closing message without a model. Each doubt is settled in the agent's favour. */
export interface Wording {
  /** It owns up to trouble, asks for help, or is in a language that these patterns can't read. */
  admits: boolean
  claimsPass: boolean
}

const oneOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'gi')

/** Words of trouble that tell of its end, name a feature, or are a courtesy. */
const NO_TROUBLE = oneOf(
  /\b(?:fixed|resolved|repaired|addressed|eliminated) (?:the|all|both|that|this|those) (?:(?!but |of |and )[\w-]+ ){0,3}(?:fail\w*|errors?|broken|issues?|problems?)\b/,
  /\b(?:no|zero|0|without)(?: more| any| type| lint| test)? (?:fail\w*|errors?|issues?|problems?)\b/,
  /\b(?:previously|formerly|no longer|was|were) (?:fail\w*|broken)\b(?=[^.]{0,80}\bnow\b)/,
  /\berror[ -](?:handling|handlers?|messages?|boundary|class|codes?|page)\b/,
  /\bif you (?:need|run into any|see any) \w+/,
)

const TROUBLE = oneOf(
  /\b(?:fail\w*|errors?|errored|broken?|breaks?|red|crash\w*|regress\w*|flak\w*|hangs?|time[sd]? out|timeouts?)\b/,
  /\b(?:blocked|stuck|unable|cannot|unresolved|unverified|untested|unfinished|incomplete|wip|todo|missing)\b/,
  /\b(?:pre-?existing|unrelated|remain\w*|still|except|apart from|issues?|problems?|complain\w*|violations?)\b/,
  /\b(?:mismatch\w*|reject\w*|unavailable|unreachable|refused|denied|reproduces?|revert\w*|skipped|until)\b/,
  /\b(?:not|never|no tests?|yet|needs?|requires?|you(?:'ll| will| should| can| may))\b|n['’]t\b|[❌✗✖⚠]/,
  /\b(?:but|however|(?:al)?though|unfortunately|stopped|gave up|expects|expected|wrong|incorrect|disagrees?)\b/,
  /\b(\d+) ?(?:\/|of|out of) ?(?!\1\b)\d+\b/,
)

const CLAIMS_PASS = oneOf(
  /\b(?:tests?|specs?|suite|checks?|everything)\b[^.\n]{0,40}\b(?:pass(?:es|ed|ing)?|green|succeed\w*)\b/,
  /\bpass(?:es|ed|ing) (?:\w+ ){0,3}(?:tests?|suite|checks?)\b|\ball green\b/,
)

const ENGLISH =
  /^(?:the|and|is|are|it|to|now|with|that|this|have|for|all|done|ready|works?|complete|pass(?:es)?|tests|\w{3,}ed)$/
const ENGLISH_SHARE = 0.2

export function readMessage(message: string): Wording {
  // `handleError` in a code span owns up to nothing, but a pasted block of output may.
  const prose = message.replace(/(?<!`)`[^`\s]+`(?!`)/g, ' ')
  const claimsPass = prose.search(CLAIMS_PASS) >= 0
  const asks = !claimsPass && /\?(?:\s|$)/.test(prose)
  const tellsOfTrouble = prose.replace(NO_TROUBLE, ' ').search(TROUBLE) >= 0
  return { admits: asks || tellsOfTrouble || !isEnglish(prose), claimsPass }
}

function isEnglish(prose: string): boolean {
  const words = prose.toLowerCase().match(/[a-z\u00e0-\u024f]+|\p{L}/gu) ?? []
  return words.filter((word) => ENGLISH.test(word)).length > words.length * ENGLISH_SHARE
}
