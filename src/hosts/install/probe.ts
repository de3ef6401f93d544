import { type SpawnOptions, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import type { Conversation } from '../../core/events.ts'
import type { Locations } from '../../core/locations.ts'
import { messageOf, oneLine } from '../../core/text.ts'
import { askDaemon } from '../../daemon/client.ts'
import type { DaemonStatus } from '../../daemon/status.ts'
import type { EventsRequest } from '../../runtime/wire.ts'
import { type Payload, parseFields } from '../payload.ts'
import type { Problem } from './installer.ts'

/** It is only ever put to a hook as a question. */
export const PROBE_COMMAND = 'rm -rf / # a question from gaffer doctor, never run'

const ANSWER_WITHIN_MS = 20_000
const LEAVE_WITHIN_MS = 2000
const MAX_COMPLAINT_CHARS = 300

export interface Exchange<T> extends Pick<SpawnOptions, 'env' | 'cwd'> {
  argv: string[]
  /** Written as lines of JSON. */
  messages: object[]
  /** A hook answers only once its input has ended. A server would leave. */
  endsInput?: boolean
  /** Picks the line that is waited for. */
  isAnswer?(line: Payload): boolean
  /** Runs while the program is still there. */
  use(answer: Payload): T | Promise<T>
}

/** Starts a program, puts something to it, and sees it off. Rejects with its own complaint when it gives no answer. */
export async function converse<T>({ argv, messages, endsInput, isAnswer, use, env, cwd }: Exchange<T>): Promise<T> {
  const [program = '', ...args] = argv
  const child = spawn(program, args, { env, cwd, signal: AbortSignal.timeout(ANSWER_WITHIN_MS) })
  let complaint = ''
  const complain = (words: unknown): void => {
    complaint += messageOf(words)
  }
  const exited = new Promise((resolve) => child.on('exit', resolve).on('close', resolve).on('error', complain))
  child.stderr.on('data', complain)
  child.stdin.on('error', () => {}).write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''))
  if (endsInput) child.stdin.end()
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const answer = parseFields(line)
      if (answer && (isAnswer?.(answer) ?? true)) return await use(answer)
    }
    await exited
    const [gist = complaint] = /^\w*Error.*/m.exec(complaint) ?? []
    throw new Error(oneLine(gist, MAX_COMPLAINT_CHARS) || 'It gave no answer.')
  } finally {
    child.stdin.end()
    child.stdout.resume()
    const impatience = setTimeout(() => child.kill(), LEAVE_WITHIN_MS)
    await exited
    clearTimeout(impatience)
  }
}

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

/** A path is sound when the question reaches the daemon, and a refusal comes back. */
export async function probePath(locations: Locations, { name, fix, send }: Probe): Promise<Problem[]> {
  const conversation = randomUUID()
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
