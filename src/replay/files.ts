import { readdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../core/text.ts'

export interface TranscriptFile {
  path: string
  bytes: number
}

export interface Unreadable {
  path: string
  why: string
}

/** Where Claude Code keeps the user's transcripts. */
export function ownTranscripts(home: string, env: NodeJS.ProcessEnv): string {
  return join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects')
}

/**
 * The files named, and every `.jsonl` under the folders named, each once. They are sorted, which puts a
 * conversation's file (`ID.jsonl`) just before those of its subagents (`ID/subagents/…`).
 */
export function findTranscripts(paths: readonly string[]): { files: TranscriptFile[]; unreadable: Unreadable[] } {
  const sizes = new Map<string, number>()
  const unreadable: Unreadable[] = []

  const visit = (path: string): void => {
    try {
      const found = statSync(path)
      if (!found.isDirectory()) return void sizes.set(found.isFile() ? realpathSync.native(path) : path, found.size)
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        if (entry.isDirectory() || (entry.isFile() && entry.name.endsWith('.jsonl'))) visit(join(path, entry.name))
      }
    } catch (error) {
      unreadable.push({ path, why: messageOf(error) })
    }
  }
  for (const path of paths) visit(path)

  const files = [...sizes].map(([path, bytes]) => ({ path, bytes }))
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), unreadable }
}
