import type { Results } from './bus/handlers.ts'
import type { Input, Operation } from './tools/operations.ts'

/** All that says who is calling. No argument does. */
export interface Identity {
  credential: string
  epoch?: number
}

export interface Request {
  operation: string
  args: unknown
  /** A write that is sent again with the same id happens once, and gives the first result. */
  id?: string
}

/** A way to a bus: in this process, through the daemon, or to a team's server. It fails with a `CrewError`. */
export type Link = (identity: Identity, request: Request, signal?: AbortSignal) => Promise<unknown>

/** A link as one window uses it. */
export type Client = <O extends Operation>(operation: O, args: Input<O>, signal?: AbortSignal) => Promise<Results[O]>

export function clientOf(send: (request: Request, signal?: AbortSignal) => Promise<unknown>): Client {
  return ((operation, args, signal) => send({ operation, args }, signal)) as Client
}
