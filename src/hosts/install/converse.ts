import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { messageOf, oneLine } from '../../core/text.ts'
import { formatDuration } from '../../core/units.ts'
import { type Payload, parseFields } from '../payload.ts'

const ANSWER_WITHIN_MS = 20_000
const LEAVE_WITHIN_MS = 2000
const MAX_COMPLAINT_CHARS = 300

export interface Exchange<T> extends Pick<SpawnOptions, 'env' | 'cwd'> {
  argv: string[]
  /** Written as lines of JSON. */
  messages: object[]
  /** A hook answers only once its input has ended. A server would leave. */
  endsInput?: boolean
  /** How long it may live. */
  withinMs?: number
  /** Picks the line that is waited for. */
  isAnswer?(line: Payload): boolean
  /** Runs while the program is still there. */
  use(answer: Payload): T | Promise<T>
}

/** Starts a program, puts something to it, and sees it off. Rejects with its own complaint when it gives no answer. */
export async function converse<T>(exchange: Exchange<T>): Promise<T> {
  const { argv, messages, endsInput, isAnswer, use, env, cwd, withinMs = ANSWER_WITHIN_MS } = exchange
  const [program = '', ...args] = argv
  // In a group of its own, since a shell or a wrapper that is killed leaves its child holding the output open.
  const child = spawn(program, args, { env, cwd, detached: true })
  let complaint = ''
  const complain = (words: unknown): void => {
    complaint += messageOf(words)
  }
  const exited = new Promise((resolve) => child.on('exit', resolve).on('close', resolve).on('error', complain))
  const deadline = setTimeout(() => {
    complaint = `It gave no answer within ${formatDuration(withinMs)}. ${complaint}`
    killGroup(child)
  }, withinMs)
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
    clearTimeout(deadline)
    child.stdin.end()
    child.stdout.resume()
    const impatience = setTimeout(() => killGroup(child), LEAVE_WITHIN_MS)
    await exited
    clearTimeout(impatience)
  }
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL')
  } catch {
    // It has just ended by itself.
  }
}
