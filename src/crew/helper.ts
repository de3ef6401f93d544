import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { HOUR, SECOND } from '../core/units.ts'
import { dueWake, greeting, statesOf } from './attending.ts'
import { CrewError, isRefusal } from './errors.ts'
import { type Client, clientOf, type Identity, type Request } from './link.ts'
import { type Binding, inspectBinding, type Silence } from './machine/binding.ts'
import type { Input } from './tools/operations.ts'

export const HELPER_EVENTS = [
  'session_start',
  'prompt_submit',
  'heartbeat',
  'stop',
  'session_end',
  'status',
  'call',
  'watch',
] as const
export type HelperEvent = (typeof HELPER_EVENTS)[number]

const CALLABLE = ['whoami', 'read_messages', 'team_digest', 'heartbeat'] as const
export const WATCH_SECONDS = (4 * HOUR) / SECOND
const RETRY_MS = 5 * SECOND

/** Carries a request to the bus with the credential of one conversation's binding. */
export type Relay = (
  conversation: string,
  identity: Identity,
  request: Request,
  signal?: AbortSignal,
) => Promise<unknown>

export interface HelperStatus {
  active: boolean
  /** Why the helper does nothing. */
  why?: Silence | 'refused' | 'unreachable'
  explanation: string
  address?: string
  epoch?: number
  endpoint?: string
}

const EXPLANATIONS: Record<Silence, string> = {
  absent: 'No window is bound to this conversation. A binding is made at its first hook event or crew tool call.',
  damaged: "The binding can't be read. The conversation's next start makes a new one.",
  closed: 'The window is closed. Resuming the conversation opens it again.',
  gone: "The window's process has ended.",
}

/** Checked before any binding is read. */
export function callableTool(name: string | undefined): (typeof CALLABLE)[number] {
  const tool = CALLABLE.find((each) => each === name)
  if (!tool) throw new CrewError('invalid', `--tool must be one of ${CALLABLE.join(', ')}.`)
  return tool
}

/**
 * Acts for one window, from a host's command hook. All it has is that window's credential and epoch, read once:
 * without an agent's token it can neither register nor resume, so it can't lock the window out.
 */
export class Helper {
  readonly #locations: Locations
  readonly #binding: Binding
  readonly #client: Client

  /** A silence in place of a helper when there is no window to act for. */
  static for(locations: Locations, conversation: string, relay: Relay): Helper | Silence {
    const binding = inspectBinding(locations, conversation)
    return typeof binding === 'string' ? binding : new Helper(locations, binding, relay)
  }

  static explain(why: Silence): HelperStatus {
    return { active: false, why, explanation: EXPLANATIONS[why] }
  }

  private constructor(locations: Locations, binding: Binding, relay: Relay) {
    const { conversation, credential, epoch } = binding
    this.#locations = locations
    this.#binding = binding
    this.#client = clientOf((request, signal) => relay(conversation, { credential, epoch }, request, signal))
  }

  get host(): string {
    return this.#binding.host
  }

  async start(): Promise<string | undefined> {
    const { text, confirm } = await greeting(this.#client)
    await confirm()
    return text
  }

  report(event: 'prompt_submit' | 'heartbeat' | 'stop' | 'session_end'): Promise<unknown> {
    if (event === 'heartbeat') return this.#client('heartbeat', {})
    if (event === 'session_end') return this.#client('close_window', {})
    return this.#client('report_turn', { state: event === 'stop' ? 'idle' : 'working' })
  }

  call(tool: (typeof CALLABLE)[number], args: unknown): Promise<unknown> {
    return this.#client(tool, args as Input<typeof tool>)
  }

  async status(): Promise<HelperStatus> {
    const { endpoint, epoch } = this.#binding
    try {
      const { address } = await this.#client('whoami', {})
      return { active: true, explanation: `Acting for ${address}.`, address, epoch, endpoint }
    } catch (error) {
      return {
        active: false,
        why: isRefusal(error) ? 'refused' : 'unreachable',
        explanation: messageOf(error),
        epoch,
        endpoint,
      }
    }
  }

  /** Resolves with the text of a wake; or with nothing at the deadline, on a takeover, or when the window is gone. */
  async watch(seconds: number): Promise<string | undefined> {
    const watcher = randomUUID()
    const deadline = AbortSignal.timeout(Math.ceil(seconds * SECOND))
    const outlast = async <T>(attempt: () => Promise<T>): Promise<T | undefined> => {
      while (!deadline.aborted && this.#isBound()) {
        try {
          return await attempt()
        } catch (error) {
          if (isRefusal(error)) break
          await sleep(RETRY_MS, undefined, { signal: deadline }).catch(() => undefined)
        }
      }
      return undefined
    }
    if (!(await outlast(() => this.#client('start_watch', { watcher, by: 'hook' })))) return undefined
    const text = await outlast(() => this.#awaitWake(watcher, deadline))
    // If this is lost, the claim lapses by itself.
    await this.#client('end_watch', { watcher }, AbortSignal.timeout(SECOND)).catch(() => undefined)
    return text
  }

  async #awaitWake(watcher: string, deadline: AbortSignal): Promise<string | undefined> {
    for await (const state of statesOf(this.#client, watcher, deadline)) {
      if (state.watcher !== watcher || !this.#isBound()) break
      const text = await dueWake(this.#client, watcher, state)
      if (text !== undefined) return text
    }
    return undefined
  }

  #isBound(): boolean {
    return typeof inspectBinding(this.#locations, this.#binding.conversation) !== 'string'
  }
}
