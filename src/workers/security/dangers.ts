export interface Danger {
  kind: string
  message: string
  files: RegExp
  pattern: RegExp
  /** It is a danger inside a string too, as a command for a shell is. */
  inStrings?: true
}

const SCRIPT = /\.(?:[cm]?[jt]sx?|vue|svelte)$/
const PYTHON = /\.py$/
const SHELL = /\.(?:sh|bash|zsh|ya?ml)$|(?:^|\/)(?:Dockerfile[^/]*|Makefile)$/

const NO_TLS = { kind: 'tls-off', message: 'Turns off the checking of TLS certificates' }
const EVAL = { kind: 'eval', message: 'Runs computed text as code' }
const SHELL_INJECTION = { kind: 'shell-injection', message: 'Builds a shell command from values' }
const SQL_INJECTION = { kind: 'sql-injection', message: 'Builds SQL from values' }
const UNSAFE_LOAD = { kind: 'unsafe-load', message: 'Loads data in a way that can run code' }

/** Each repeat is bounded, so that a scan takes linear time. */
export const DANGERS: Danger[] = [
  { ...NO_TLS, files: SCRIPT, pattern: /rejectUnauthorized["']?: ?false/g },
  { ...NO_TLS, files: SCRIPT, pattern: /NODE_TLS_REJECT_UNAUTHORIZED\W{1,8}0/g, inStrings: true },
  {
    ...NO_TLS,
    files: PYTHON,
    pattern: /verify ?= ?False\b(?!\):)(?<=[(, ]verify ?= ?False)|ssl\._create_unverified_context\b/g,
  },
  { ...NO_TLS, files: /\.go$/, pattern: /InsecureSkipVerify: {1,16}true/g },
  { ...NO_TLS, files: /\.rs$/, pattern: /danger_accept_invalid_certs\(true\)/g },
  { ...NO_TLS, files: /\.rb$/, pattern: /= ?OpenSSL::SSL::VERIFY_NONE/g },
  { ...NO_TLS, files: /\.php$/, pattern: /CURLOPT_SSL_VERIFYPEER ?(?:,|=>) ?(?:false|0)/gi },
  { ...EVAL, files: SCRIPT, pattern: /(?<![\w.$'"`/]|function |async )eval\((?![)'"]|[^\n()]{0,80}\) ?[{:])/g },
  {
    ...EVAL,
    files: PYTHON,
    pattern: /(?<![\w.'"`]|def )(?:eval\((?![)'"]|compile\()|exec\((?:input\(|request\.|f["']))/g,
  },
  { ...EVAL, files: /\.php$/, pattern: /\b(?:eval|assert)\([^\n;]{0,100}\$_(?:GET|POST|REQUEST|COOKIE)/g },
  {
    ...SHELL_INJECTION,
    files: SCRIPT,
    pattern:
      /(?:(?<![\w.])exec|\bexecSync|(?:child_process\W{0,2}|\bcp)\.exec)\((?:`[^`\n]{0,200}\$\{|["'][^\n"']{0,200}["'] ?\+ ?\w)/g,
  },
  {
    ...SHELL_INJECTION,
    files: PYTHON,
    pattern:
      /\bos\.(?:system|popen)\((?:f["']|[^\n]{0,200}?["'] ?(?:[+%] ?[\w(]|\.format\())|\bsubprocess\.\w{1,16}\((?:f["']|[^\n,]{0,200}?["'] ?[+%] ?\w)[^\n]{0,200}shell ?= ?True/g,
  },
  {
    ...SHELL_INJECTION,
    files: /\.php$/,
    pattern: /\b(?:system|exec|shell_exec|passthru)\([^\n;(]{0,100}\$_(?:GET|POST|REQUEST|COOKIE)/g,
  },
  {
    ...SQL_INJECTION,
    files: SCRIPT,
    pattern:
      /\.(?:query|execute|raw)\(["'`](?:select|insert|update|delete) [^\n]{0,200}?(?:(?:=|like) ?['"%]{0,2}\$\{|= ?['"]{1,2} ?\+ ?\w)/gi,
  },
  {
    ...SQL_INJECTION,
    files: PYTHON,
    pattern:
      /\.execute\((?:f["'](?:select|insert|update|delete) [^\n]{0,200}?(?:=|like) ?['"%]{0,2}\{|["'](?:select|insert|update|delete) [^\n]{0,200}?(?:= ?|%s)['"]{1,2} ?[+%] ?[\w(])/gi,
  },
  {
    ...UNSAFE_LOAD,
    files: PYTHON,
    pattern: /\byaml\.(?:unsafe_load\(|load\([\w.]{1,40}\))|\bpickle\.loads\(request\./g,
  },
  { ...UNSAFE_LOAD, files: /\.php$/, pattern: /\bunserialize\(\$_(?:GET|POST|REQUEST|COOKIE)/g },
  {
    kind: 'piped-download',
    message: 'Runs a download without checking it',
    files: SHELL,
    pattern: /\b(?:curl|wget) [^\n|]{1,300}\| ?(?:sudo (?:-E )?)?(?:ba|z)?sh\b/g,
    inStrings: true,
  },
  {
    kind: 'open-to-all',
    message: 'Lets every user write',
    files: SHELL,
    pattern: /\bchmod (?:-R )?0?777\b/g,
    inStrings: true,
  },
]
