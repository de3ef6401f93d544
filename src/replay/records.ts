import * as z from 'zod/mini'

const block = z.object({
  type: z.string(),
  id: z.optional(z.string()),
  name: z.optional(z.string()),
  input: z.optional(z.record(z.string(), z.unknown())),
  tool_use_id: z.optional(z.string()),
})

/** The little that a replay needs of a transcript's line. The client writes far more, and adds to it often. */
const record = z.object({
  type: z.optional(z.string()),
  sessionId: z.optional(z.string()),
  timestamp: z.optional(z.string()),
  cwd: z.optional(z.string()),
  permissionMode: z.optional(z.string()),
  /** On a tool's result: who let the call run, or refused it. */
  permissionDecision: z.optional(z.object({ decision: z.string(), source: z.optional(z.string()) })),
  message: z.optional(z.object({ content: z.union([z.string(), z.array(block)]) })),
  attachment: z.optional(
    z.object({
      type: z.string(),
      snapshot: z.optional(z.object({ additionalWorkingDirectories: z.optional(z.array(z.string())) })),
    }),
  ),
})

export type TranscriptRecord = z.infer<typeof record>

const TELLING_ATTACHMENTS = ['environment', 'plan_mode', 'plan_mode_exit']

/** One line as a record. Trimming takes a byte-order mark too. Most lines say nothing of calls, modes or folders, and are `idle`. */
export function parseLine(line: Buffer): TranscriptRecord | 'idle' | 'damaged' {
  const text = line.toString().trim()
  if (text === '') return 'idle'
  // Failing to parse is slow, which would tell in a file of some other kind.
  if (!text.startsWith('{') || !text.endsWith('}')) return 'damaged'
  try {
    const json = JSON.parse(text) as TranscriptRecord
    return isTelling(json) ? record.parse(json) : 'idle'
  } catch {
    return 'damaged'
  }
}

function isTelling({ type, message, permissionMode, permissionDecision, attachment }: TranscriptRecord): boolean {
  if (type === 'attachment') return TELLING_ATTACHMENTS.includes(attachment?.type ?? '')
  if (type === 'assistant') return !Array.isArray(message?.content) || message.content.some(isCall)
  return permissionMode !== undefined || isByPerson(permissionDecision)
}

const isCall = ({ type }: { type: string }): boolean => type === 'tool_use'

/** Rules, hooks and modes settle calls too. */
export function isByPerson(decision: TranscriptRecord['permissionDecision']): boolean {
  return String(decision?.source).startsWith('user_')
}
