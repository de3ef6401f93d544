import type { FromHost } from '../protocol.ts'

const post = process.send?.bind(process)
// Some libraries report to a parent wherever they find one.
process.send = undefined

/** What a hook hands to the daemon. It throws here, where the hook can be named, for what JSON can't carry. */
export function sendable<T>(value: T): T {
  return JSON.parse(JSON.stringify(value))
}

/** With the daemon gone there is nobody to tell, and this process is ending. */
export function send(message: FromHost): void {
  post?.(message, undefined, undefined, () => {})
}
