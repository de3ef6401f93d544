import type { ToolCall } from '../../core/events.ts'
import { fields, list, type Payload, text } from '../payload.ts'

type Call = Omit<ToolCall, 'id'>

const replacement = (chunk: Payload): Record<string, string> => {
  return { old_string: text(chunk.TargetContent), new_string: text(chunk.ReplacementContent) }
}
const read = (path: unknown): Call => ({ name: 'Read', input: { file_path: text(path) } })

const TOOLS = new Map<string, (args: Payload) => Call>(
  Object.entries({
    run_command: (args) => ({ name: 'Bash', input: { command: text(args.CommandLine) } }),
    view_file: (args) => read(args.AbsolutePath),
    view_file_outline: (args) => read(args.AbsolutePath),
    view_code_item: (args) => read(args.File),
    grep_search: (args) => ({ name: 'Grep', input: { pattern: text(args.Query), path: text(args.SearchPath) } }),
    write_to_file: (args) => ({
      name: 'Write',
      input: { file_path: text(args.TargetFile), content: text(args.CodeContent) },
    }),
    replace_file_content: (args) => ({
      name: 'Edit',
      input: { file_path: text(args.TargetFile), ...replacement(args) },
    }),
    multi_replace_file_content: (args) => ({
      name: 'MultiEdit',
      input: { file_path: text(args.TargetFile), edits: list(args.ReplacementChunks).map(fields).map(replacement) },
    }),
  } satisfies Record<string, (args: Payload) => Call>),
)

/** One of Antigravity's tool calls under Claude Code's names. A tool that has no counterpart keeps its own. */
export function toCall(name: string, args: Payload): Call {
  return TOOLS.get(name)?.(args) ?? { name: name || 'unknown', input: args }
}
