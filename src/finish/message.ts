/** What can be told of a closing message without a model. Each doubt is settled in the agent's favour. */
export interface Wording {
  /** It owns up to trouble, asks for help, or is in a language that these patterns can't read. */
  admits: boolean
  claimsPass: boolean
}

const oneOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'gi')

/** Words of trouble that tell of its end, name a feature, or are a courtesy. */
const NO_TROUBLE = oneOf(
  /\b(?:fixed|resolved|repaired|addressed|eliminated) (?:the|all|both|that|this|those) (?:(?!but |of |and )[\w-]+ ){0,3}(?:fail\w*|errors?|broken|issues?|problems?)(?: tests?| build)?\b/,
  /\b(?:no|zero|0|without)(?: more| any| type| lint| test)? (?:fail\w*|errors?|issues?|problems?)\b/,
  /\b(?:previously|formerly|no longer|was|were) (?:fail\w*|broken)\b(?=[^.]{0,80}\bnow\b)/,
  /\berror[ -](?:handling|handlers?|messages?|boundary|class|codes?|page)\b/,
  /\bif you (?:need|run into any|see any) \w+|\byou can (?:now )?(?:merge|ship|deploy)\b|\bworks as expected\b/,
  /\b(?:added|wrote|updated) (?:(?:an?|the|some|new|unit|\d+) )*(?:tests?|specs?)(?= for\b|[.!]?$)/,
  /\b(?:with|and) (?:unit )?tests[.!]?$/,
)

/** Only a claim that begins its clause is whole: "most tests pass" owns up to the rest. */
const ALL_PASS = oneOf(
  /(?:^|,|\band\b)\W*(?:(?:all|the|its|both|existing|test|(\d+)(?:\/\1)?) )*(?:tests|specs|suite|checks|build|everything) (?:(?:are|is|now|still|all) )*(?:pass(?:es|ed|ing)?|green|succeeds)\b/,
  /(?:^|,|\band\b)\W*(?:it|everything|the (?:code|project)) (?:now )?(?:builds|compiles)(?: cleanly| fine)?(?=\W*$)/,
  /\bran (?:all )?the (?:tests|suite),? and (?:they|it|all) (?:all )?pass(?:es|ed)?\b/,
)

/** There are too many ways to tell of a failure to list, so whatever else is said of a check may be one. */
const CHECKS = oneOf(
  /\b(?:tests?|specs?|suites?|assert\w*|snapshots?|builds?|compil\w+|lint\w*|link(?:er|ing)|type[- ]?check\w*|ci|e2e)\b/,
  /\b(?:pytest|jest|vitest|mocha|rspec|phpunit|tsc|eslint|biome|mypy|ruff|clippy|cargo|gradle|mvn|formatter|exits?|exited)\b/,
  /\b(?:pass(?:es|ed|ing)|warn\w*|panic\w*|segfault\w*)\b/,
)

/** Beside "all tests pass", trouble in such a sentence is what the work was about: "Fixed the crash". */
const TELLS_OF_WORK = /^\W*(?:I(?: have|'ve)? )?(?:added|fixed|implemented|replaced|removed|updated|refactored)\b/i
const BUT = /\b(?:but|however|(?:al)?though|except|unfortunately)\b/i

/** What a report of success is made of: work done, its result, a list or heading, a courtesy. */
const ROUTINE = oneOf(
  /^\W*(?:(?:I|we|that|this)(?: have|['’]ve)? (?:also |just )?)?(?:\w{3,}ed|made|wrote|written|built|put|set|split)\b/,
  /\b(?:done|complete|finished|ready|works|working|fixed|in place|all (?:set|good)|success\w*|now \w+s)\b/,
  /\b(?:is|are|been) (?:now |all )?(?:\w{3,}ed|written|in)\W*$/,
  /^\s*[-*#|]|:\W*$|^[^a-z]*$|\blet me know\b/,
)

const TROUBLE = oneOf(
  /\b(?:fail\w*|errors?|errored|broken?|breaks?|red|crash\w*|regress\w*|flak\w*|hangs?|time[sd]? out|timeouts?)\b/,
  /\b(?:blocked|stuck|unable|cannot|unresolved|unverified|untested|unfinished|incomplete|wip|todo|missing)\b/,
  /\b(?:pre-?existing|unrelated|remain\w*|still|except|apart from|issues?|problems?|complain\w*|violations?)\b/,
  /\b(?:mismatch\w*|reject\w*|unavailable|unreachable|refused|denied|reproduces?|revert\w*|skipped|until)\b/,
  /\b(?:not|never|no tests?|yet|needs?|requires?|you(?:'ll| will| should| can| may))\b|n['’]t\b|[❌✗✖⚠]/,
  /\b(?:stopped|gave up|ran out|expects|expected|wrong|incorrect|disagrees?|instead of|partial\w*|half\w*)\b/,
  /\b(?:lacks?|absent|outdated|outstanding|pending|waiting|left|throws?|raises?|is down|so far|for now)\b/,
  /\b(?:none|caveats?|in progress)\b/,
  BUT,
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
  const prose = message.replace(/(?<!`)`([^`\s]+)`(?!`)/g, (_, code: string) => (isCheck(code) ? code : ' '))
  const claimsPass = has(prose, CLAIMS_PASS)
  const asks = !claimsPass && /\?(?:\s|$)/.test(prose)
  const sentences = prose.split(/(?<=[.!?;])\s+|\n/)
  const claimsAllPass = sentences.some((sentence) => has(sentence, ALL_PASS))
  const tellsOfTrouble = sentences.some((sentence) => {
    const rest = sentence.replace(ALL_PASS, ' ').replace(NO_TROUBLE, ' ')
    const isAboutWork = claimsAllPass && TELLS_OF_WORK.test(sentence) && !BUT.test(sentence)
    const isUnusual = !claimsPass && !claimsAllPass && !has(sentence, ROUTINE)
    return isUnusual || has(rest, CHECKS) || (!isAboutWork && has(rest, TROUBLE))
  })
  return { admits: asks || tellsOfTrouble || !isEnglish(prose), claimsPass }
}

/** Unlike `test`, `search` takes no notice of where a global pattern last matched. */
const has = (text: string, pattern: RegExp): boolean => text.search(pattern) >= 0

const isCheck = (code: string): boolean => code.match(CHECKS)?.[0] === code

function isEnglish(prose: string): boolean {
  const words = prose.toLowerCase().match(/[a-z\u00e0-\u024f]+|\p{L}/gu) ?? []
  return words.filter((word) => ENGLISH.test(word)).length > words.length * ENGLISH_SHARE
}
