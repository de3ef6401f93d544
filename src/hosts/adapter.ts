import type { AgentEvent, Conversation } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import type { Reply } from '../runtime/wire.ts'
import type { Payload } from './payload.ts'

/** One run of a host's hook. */
export interface HookInput {
  /** As the host spells it. */
  event: string
  payload: Payload
  env: NodeJS.ProcessEnv
  locations: Locations
  /** The user has installed with `--auto-approve`. */
  autoApprove: boolean
}

export interface Translation {
  conversation: Conversation
  /** Several for a tool that does several things at once. The strictest answer stands for all. */
  events: AgentEvent[]
  /** The host asks about a call that it has announced before. */
  repeated?: boolean
  /** Whether the host will run the call with the arguments that a hook puts in its place. */
  canRewrite?: boolean
}

/** A reply as a host gets it: the wait for room is over, and the line is printable. */
export type Answer = Pick<Reply, 'verdict' | 'line' | 'context' | 'input'> & {
  /** For the person, not the model. */
  warning?: string
}

export const NO_OPINION: Answer = { verdict: 'pass', line: '' }

/** Translates for a host that runs hooks as commands or tools. It holds no policy. */
export interface Adapter {
  /** When the host gives up on a hook, and runs the command anyway. */
  timeoutMs: number
  /** `undefined` for input that is none of our business. */
  translate(input: HookInput): Translation | undefined
  /** It never throws, and writes no field that the host does not know. */
  render(input: HookInput, answer: Answer): object
}
