import { userInfo } from 'node:os'

const NAME_CHARACTERS = 32

/** Any text as part of an address. */
export function toName(text: string, fallback: string): string {
  const words = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g)
  return words?.join('-').slice(0, NAME_CHARACTERS) ?? fallback
}

export function localAgentName(): string {
  try {
    return toName(userInfo().username, 'me')
  } catch {
    // In a container the user may have no name.
    return 'me'
  }
}
