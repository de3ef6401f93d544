import type { Judgement } from '../guard/judgement.ts'
import { findSecrets } from './find.ts'
import { SECRET_NAME } from './tokens.ts'

const SECRET_KEY = new RegExp(`(?:${SECRET_NAME.source}|authorization|cookie)$`, 'i')
const MAX_DEPTH = 64
/** Anything shorter would be found all over. */
const MIN_ECHO_LENGTH = 4
const MAX_ECHOES = 100

/** Replaces each secret with `[masked KIND]`. */
export function maskSecrets(text: string): string {
  let masked = ''
  let position = 0
  for (const { kind, start, end } of findSecrets(text)) {
    masked += `${text.slice(position, start)}[masked ${kind}]`
    position = end
  }
  return masked + text.slice(position)
}

/**
 * Masks text that was made from `source`. Without its quotes, or in place of `$PASSWORD`, a secret no longer stands
 * beside the name that gave it away.
 */
function echoMasker(source: string): (text: string) => string {
  const secrets = findSecrets(source)
    .map(({ kind, start, end }) => ({ kind, value: source.slice(start, end) }))
    .filter(({ value }) => value.length >= MIN_ECHO_LENGTH)
    .slice(0, MAX_ECHOES)
    .sort((a, b) => b.value.length - a.value.length)
  // A mask is put in last, so that no secret is looked for inside one.
  const mask = (text: string, from: number): string => {
    const secret = secrets[from]
    if (!secret) return text
    return text
      .split(secret.value)
      .map((piece) => mask(piece, from + 1))
      .join(`[masked ${secret.kind}]`)
  }
  return (text) => mask(text, 0)
}

/** A copy of some JSON with its secrets masked: those in its text, and those that a key names. */
export function maskDeep<T>(json: T): T {
  return maskValue(json, '', 0) as T
}

function maskValue(value: unknown, key: string, depth: number): unknown {
  if (typeof value === 'string') return value && SECRET_KEY.test(key) ? '[masked password]' : maskSecrets(value)
  if (typeof value !== 'object' || value === null) return value
  if (depth >= MAX_DEPTH) return '[nested too deeply]'
  if (Array.isArray(value)) return value.map((item, at) => maskValue(item, optionName(value[at - 1]) ?? key, depth + 1))
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [maskSecrets(name), maskValue(item, name, depth + 1)]),
  )
}

/** In a list of arguments, `--password` names the one that follows. */
function optionName(previous: unknown): string | undefined {
  return typeof previous === 'string' && /^--(?!no-)[\w-]+$/.test(previous) ? previous : undefined
}

/** Masks the parts and reasons of a judgement, in which the variables of `source` and of its scripts are filled in. */
export function judgementMasker(source: string, judgement?: Judgement): (text: string) => string {
  if (!judgement?.assigned) return echoMasker(source)
  // A value may be known for a secret only by where one part uses it.
  const uses = judgement.parts.map(({ argv }) => argv.join(' '))
  return echoMasker([source, ...judgement.assigned, ...uses].join('\n'))
}
