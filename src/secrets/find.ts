import { SECRET_NAME, TOKEN_SHAPES } from './tokens.ts'

export interface Secret {
  kind: string
  start: number
  end: number
}

interface Detector {
  kind: string
  /** Its last group that took part is the secret, and ends the match. */
  pattern: RegExp
}

const VALUE_FORMS = [
  // As in JSON inside a shell string.
  /\\"([^"\\\n]+)/,
  // A quote that a space follows is a closing one: `grep "password:" src`.
  /"(?! )((?:[^"\\\n]|\\.){1,4096})/,
  /'(?! )([^'\n]+)/,
  /([^\s"'\\;&|<>`(){}[\],=][^\s"'\\;&|<>`]*)/,
]
const VALUE = `(?:${VALUE_FORMS.map(({ source }) => source).join('|')})`
const NAME = SECRET_NAME.source
/** Bounded, so that a line of many such programs is still read in linear time. */
const SAME_COMMAND = String.raw`\b[^\n;&|]{0,300}?\s`

const valueAfter = (kind: string, lead: string, flags = ''): Detector => ({
  kind,
  pattern: new RegExp(lead + VALUE, `g${flags}`),
})

/** Secrets that are known by what stands before them. */
const DETECTORS: Detector[] = [
  valueAfter('password', String.raw`${NAME}(?:\\?["']\]?)?[ \t]{0,40}(?:=>|:=|=|:(?!:))[ \t]{0,40}`, 'i'),
  valueAfter('password', String.raw`(?:_KEY|\bPASS)=`),
  valueAfter('password', String.raw`--(?!no-)[\w-]{0,40}?${NAME}[ \t]{1,8}(?!-)`, 'i'),
  valueAfter('password', String.raw`\b(?:config(?:ure)? set|setenv|set -g?x)[ \t]\S{0,100}?${NAME}[ \t]{1,8}`, 'i'),
  valueAfter('password', String.raw`\b(?:identified by|password) (?=')`, 'i'),
  valueAfter('password', String.raw`\b(?:mysql\w{0,8}|mariadb)${SAME_COMMAND}-p`),
  valueAfter(
    'password',
    String.raw`\b(?:sshpass|mongo\w{0,8}|(?:docker|podman|az|oc|helm registry) login)${SAME_COMMAND}-p ?`,
  ),
  valueAfter('password', String.raw`\bredis-cli${SAME_COMMAND}-a `),
  valueAfter('password', String.raw`\bgh secret set${SAME_COMMAND}(?:-b|--body)[ =]`),
  {
    kind: 'password',
    pattern: new RegExp(String.raw`\bcurl${SAME_COMMAND}(?:-u ?|--user[ =])["']?[^\s:]{0,100}:([^\s"']+)`, 'g'),
  },
  {
    kind: 'password',
    pattern:
      /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) ["']?([^\s"'|]{1,256})(?=["']? ?\| ?(?:sudo -S\b|[^\n;&|]{0,200}--(?:password-stdin|with-token)))/g,
  },
  { kind: 'password', pattern: /:\/\/[^\s/:@"']{0,256}:([^\s/"']{1,1024})(?=@)/g },
  { kind: 'signature', pattern: /[?&](?:sig|signature|x-amz-signature|x-goog-signature|key)=([\w%+/=-]{16,})/gi },
  {
    kind: 'authorization',
    pattern: /authorization\\?["']?[ \t]?[:=][ \t]{0,8}\\?["']?(?:[a-z-]{3,12} )?([^\s"'\\]{4,}|\$\w+)/gi,
  },
  { kind: 'authorization', pattern: /\bBearer ([\w.~+/=-]{16,})/g },
  { kind: 'cookie', pattern: /\bcookie: ?([\w.-]{1,64}=[^\n"']+)/gi },
  // A key that was cut short has no last line.
  {
    kind: 'private-key',
    pattern:
      /(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\w\s+/=:,.\\]|-(?!-)){0,16384}-----END [A-Z0-9 ]{1,40}-----|[\w\s+/=\\]*))/g,
  },
]

const TOKEN_KINDS = Object.keys(TOKEN_SHAPES)
const TOKEN = new RegExp(
  String.raw`(?:(?<![\w-])|(?<=\\[nt]|\s-[a-zA-Z]))(?:${Object.values(TOKEN_SHAPES)
    .map(({ source }) => `(${source})`)
    .join('|')})`,
  'g',
)

/** A variable, a substitution, a call, a type, a keyword or a mask stands where the secret would. */
const STAND_IN =
  /^(?:\$\{?[A-Za-z_]\w*\}?$|\$[({]|[\w.]+\(|\{\{|<[\w -]+>$|\[masked |\*+$|(?:true|false|null|none|nil|undefined|string|str|number|boolean)\W*$|(?:process\.env|os\.environ|os\.getenv)\b)/i

/** A short plain word is neither a token nor a name with a value. */
const MAY_HOLD_SECRET = /\W|\w{12}/
const VARIABLE = /^\$[({]?([A-Za-z_]\w{0,63})[)}]?$/
/** Both keep the search linear. */
const MAX_VARIABLES = 20
const MAX_HOPS = 3

/** Where the secrets in `text` are, in order and without overlap. It takes linear time. */
export function findSecrets(text: string): Secret[] {
  if (!MAY_HOLD_SECRET.test(text)) return []
  const found: Secret[] = []
  for (const match of matchesOf(TOKEN, text)) {
    const kind = TOKEN_KINDS[match.findLastIndex(Boolean) - 1] ?? 'token'
    found.push({ kind, start: match.index, end: match.index + match[0].length })
  }
  // In `P=hunter2; mysql -p$P`, the variable's use tells that its value is a secret.
  let detectors = DETECTORS
  for (let hop = 0; hop <= MAX_HOPS && detectors.length > 0; hop++) {
    const variables = new Set<string>()
    for (const { kind, pattern } of detectors) {
      for (const match of matchesOf(pattern, text)) {
        const value = match.findLast(Boolean) ?? ''
        const end = match.index + match[0].length
        const variable = VARIABLE.exec(value)?.[1]
        if (variable && variables.size < MAX_VARIABLES) variables.add(variable)
        if (!STAND_IN.test(value)) found.push({ kind, start: end - value.length, end })
      }
    }
    detectors = variables.size > 0 ? [assignmentTo([...variables])] : []
  }
  return joinOverlaps(found)
}

/** As a shell or a Makefile writes one. */
function assignmentTo(variables: string[]): Detector {
  return valueAfter('password', String.raw`(?<![\w$-])(?:${variables.join('|')})(?:=| [:?]?= )`)
}

/** `matchAll` copies its pattern, which costs more than searching a short command. */
function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}

function joinOverlaps(secrets: Secret[]): Secret[] {
  const joined: Secret[] = []
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1)
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end)
    else joined.push(secret)
  }
  return joined
}
