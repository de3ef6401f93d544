import type { FromHost } from '../protocol.ts'

const post = process.send?.bind(process)
// Some libraries report to a parent wherever they find one.
process.send = undefined

/** Throws for what JSON can't carry. With the daemon gone there is nobody to tell, and this process is ending. */
export function send(message: FromHost): void {
  post?.(message, undefined, undefined, () => {})
}
