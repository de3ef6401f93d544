import type { SuggestedRule } from '../config/suggest.ts'
import type { Unreadable } from './files.ts'

export interface Stop {
  count: number
  verdict: 'ask' | 'deny'
  tool: string
  /** The command or the path. */
  subject: string
  reason: string
  /** Where and when it was first seen. */
  cwd: string
  at?: string
}

export interface Leftover {
  count: number
  /** The program, with its subcommand or script. */
  command: string
  /** An unknown command can go to Jev. A reserved one is always the user's to decide. */
  kind: 'unknown' | 'reserved'
  /** How often the person said no when asked. */
  refused: number
  reason: string
  example: string
}

export interface Suggestion {
  count: number
  rule: SuggestedRule
  toml: string
}

/** What `gaffer replay --json` prints. */
export interface ReplayReport {
  judged_by: "today's disk"
  files: number
  bytes: number
  damaged_lines: number
  oversized_lines: number
  unreadable: Unreadable[]
  missing_projects: number
  config_problems: string[]
  /** `withheld` are those made in a mode in which Gaffer allows nothing. The four add up to `total`. */
  commands: { total: number; allowed: number; stopped: number; left: number; withheld: number }
  /** Calls of Read, Edit, Write and the like. */
  file_calls: { total: number; stopped: number }
  /** Prompts for commands that the transcripts show a person answering. */
  prompts: { answered: number; saved: number; refused_but_allowed: number }
  allowed: { count: number; command: string }[]
  stopped: Stop[]
  left: Leftover[]
  rules: Suggestion[]
}
