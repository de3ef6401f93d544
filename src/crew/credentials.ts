import { createHash, randomBytes } from 'node:crypto'

const SECRET_BYTES = 32

/** The prefix lets a person, or a secret scanner, see what it is. */
export function newSecret(kind: 'token' | 'window'): string {
  return `gaffer_${kind}_${randomBytes(SECRET_BYTES).toString('hex')}`
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex')
}
