import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { fields, type Payload, parseFields, text } from '../payload.ts'

const HEAD_BYTES = 8 * 1024
const TAIL_BYTES = 8 * 1024 * 1024
const UNSANDBOXED = ['danger-full-access', 'external-sandbox']

/** What Codex keeps out of its hooks' payloads. Plan mode, for one, is reported there as `default`. */
export interface Turn {
  isPlanning: boolean
  isSandboxed: boolean
}

/** `undefined` when the conversation's transcript does not tell. */
export function turnOf({ transcript_path: path, turn_id: id, tool_input: input }: Payload): Turn | undefined {
  // Codex always has the field. Without it, the one sign of a sandbox is the model's reason for leaving it.
  if (path === undefined) return { isPlanning: false, isSandboxed: 'description' in fields(input) }

  const tail = readPart(text(path), -TAIL_BYTES) ?? ''
  const line = tail.split('\n').findLast((each) => each.includes('"type":"turn_context"'))
  const { turn_id, collaboration_mode, sandbox_policy } = fields(parseFields(line ?? '')?.payload)
  if (!sandbox_policy || turn_id !== id) return undefined
  return {
    isPlanning: fields(collaboration_mode).mode === 'plan',
    isSandboxed: !UNSANDBOXED.includes(text(fields(sandbox_policy).type)),
  }
}

/** The folder in which the conversation began. */
export function firstFolderOf({ transcript_path: path }: Payload): string {
  const [field] = /"cwd":"(?:[^"\\]|\\.)*"/.exec(readPart(text(path), HEAD_BYTES) ?? '') ?? []
  return text(parseFields(`{${field}}`)?.cwd)
}

/** The first bytes of a file, or for a negative count the last. */
function readPart(path: string, count: number): string | undefined {
  let file: number | undefined
  try {
    file = openSync(path, 'r')
    const { size } = fstatSync(file)
    const part = Buffer.allocUnsafe(Math.min(size, Math.abs(count)))
    return part.toString('utf8', 0, readSync(file, part, 0, part.length, count < 0 ? size - part.length : 0))
  } catch {
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}
