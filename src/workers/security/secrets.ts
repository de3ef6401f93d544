import { findSecrets, type Secret } from '../../secrets/find.ts'

/** These are known only by the words before them, which in code mostly introduce a variable or an example. */
const BY_CONTEXT = ['password', 'authorization', 'cookie', 'signature']
/** Where a bare word is a value, and not the name of one. */
const SETTINGS_FILE =
  /(?:^|\/)(?:\.env[^/]*|\.\w+rc|Dockerfile[^/]*|credentials)$|\.(?:env|ya?ml|ini|cfg|conf|properties|sh|bash|zsh)$/
const PLACEHOLDER =
  /example|sample|dummy|fake|placeholder|redacted|change[_-]?me|your[_-]|(?:^|[^a-z])test(?:$|[^a-z])/i
const FILLER = /([^-\s])\1{7}|x{5}|123456|abcdef|\.\.\./i
/** A sentence, a template, a path, a pattern, a dotted name, a constant's name, a version or a hash. */
const NOT_A_VALUE =
  /\s|[$#%]\{|%[sd(]|[{}<>()[\]\\]|^[./~$]|:\/\/|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[v^~]?\d+\.\d|^sha\d|pass(?:wor)?d\d*$/
const KEY_BODY = /[A-Za-z0-9+/]{40}/
const MIN_LENGTH = 8
const MIN_DISTINCT = 6

/**
 * The secrets worth telling a person about. Masking may err towards hiding too much, but a report that
 * cries wolf is not read, so this keeps only what looks like a real value.
 */
export function likelySecrets(text: string, path: string): Secret[] {
  return findSecrets(text).filter(({ kind, start, end }) => {
    const value = text.slice(start, end)
    if (kind === 'private-key') return KEY_BODY.test(value)
    if (!BY_CONTEXT.includes(kind)) return !/example|x{8}|X{8}|0{8}/i.test(value)
    const isLiteral = kind !== 'password' || /["'`]/.test(text[start - 1] ?? '') || text[end] === '@'
    return (isLiteral || SETTINGS_FILE.test(path)) && looksReal(value)
  })
}

function looksReal(value: string): boolean {
  if (value.length < MIN_LENGTH || new Set(value).size < MIN_DISTINCT) return false
  const isMixed = /[a-z]/i.test(value) && /\d/.test(value)
  return isMixed && ![PLACEHOLDER, FILLER, NOT_A_VALUE].some((pattern) => pattern.test(value))
}
