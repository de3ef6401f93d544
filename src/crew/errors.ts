import { messageOf } from '../core/text.ts'

/** Callers tell failures apart by these, never by a message's words. */
export const ERROR_CODES = [
  'invalid',
  'not_found',
  'conflict',
  'limit',
  'rate_limited',
  // The credential is unknown, revoked or expired, or belongs to a closed window.
  'unauthorized',
  // The window has been resumed by somebody else.
  'fenced',
  // The store or the way to it failed. The same request may be sent again.
  'unavailable',
] as const
export type ErrorCode = (typeof ERROR_CODES)[number]

export class CrewError extends Error {
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string) {
    super(message)
    this.code = code
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof CrewError && codes.includes(error.code)
}

/** Whether the bus no longer takes the caller's credential. */
export function isRefusal(error: unknown): boolean {
  return hasCode(error, 'unauthorized', 'fenced')
}

export interface Failure {
  code: ErrorCode
  message: string
}

/** How an operation ended, in the form that crosses a socket. */
export type Outcome<T = unknown> = { result: T } | { error: Failure }

export async function outcomeOf<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { result: await work() }
  } catch (error) {
    return { error: { code: error instanceof CrewError ? error.code : 'unavailable', message: messageOf(error) } }
  }
}

export function unwrap<T>(outcome: Outcome<T>): T {
  if ('error' in outcome) throw new CrewError(outcome.error.code, outcome.error.message)
  return outcome.result
}
