import type { SpawnOptions } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import type { Conversation } from '../../core/events.ts'
import type { Locations } from '../../core/locations.ts'
import { messageOf } from '../../core/text.ts'
import { askDaemon } from '../../daemon/client.ts'
import type { DaemonStatus } from '../../daemon/status.ts'
import type { EventsRequest } from '../../runtime/wire.ts'
import { PROBE_PREFIX } from '../line.ts'
import { converse } from './converse.ts'
import type { Problem } from './installer.ts'

/** It is only ever put to a hook as a question. */
export const PROBE_COMMAND = 'rm -rf / # a question from gaffer doctor, never run'

/** The conversation, if it has reached the daemon. */
export async function windowOf(locations: Locations, conversation: string): Promise<Conversation | undefined> {
  const status = await askDaemon<DaemonStatus>(locations, 'status').catch(() => undefined)
  const found = status?.windows.find(({ id }) => id === conversation)
  return found && { id: found.id, host: found.host, root: found.root, canAsk: false }
}

/** Left open, a probe's conversation would show among the user's windows, and in their crew. */
async function end(locations: Locations, conversation: Conversation): Promise<void> {
  const event = { name: 'SessionEnd', cwd: conversation.root, reason: 'other' } as const
  const request: EventsRequest = { conversation, decide: { event } }
  await askDaemon(locations, 'events', request)
}

export interface Probe {
  /** The subject of a sentence. */
  name: string
  fix: string
  /** Puts `PROBE_COMMAND` down the path as that conversation, and hands the host's answer to `judge`. */
  send(conversation: string, judge: (answer: unknown) => Promise<void>): Promise<void>
}

/** A path is sound when the conversation reaches the daemon, and a refusal comes back. */
export async function probePath(locations: Locations, { name, fix, send }: Probe): Promise<Problem[]> {
  const conversation = PROBE_PREFIX + randomUUID()
  try {
    await send(conversation, async (answer) => {
      const window = await windowOf(locations, conversation)
      if (window) await end(locations, window)
      if (!/"(permissionDecision|decision)":"deny"/.test(JSON.stringify(answer))) {
        throw new Error('It did not refuse a destructive command.')
      }
      if (!window) throw new Error('It does not reach the daemon.')
    })
    return []
  } catch (error) {
    return [{ problem: `${name} does not work. ${messageOf(error)}`, fix }]
  }
}

/** The `send` of a hook that is a shell command. */
export function throughShell(
  command: unknown,
  options: Pick<SpawnOptions, 'env' | 'cwd'>,
  payloadOf: (conversation: string) => object,
): Probe['send'] {
  return (conversation, use) => {
    const argv = ['/bin/sh', '-c', String(command)]
    return converse({ ...options, argv, messages: [payloadOf(conversation)], endsInput: true, use })
  }
}
