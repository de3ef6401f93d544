import { existsSync } from 'node:fs'
import { readText } from '../system/files.ts'
import { type Payload, parseFields } from './payload.ts'

/** A host's JSON settings: none when there is no file, and `undefined` when there is one that can't be read. */
export function readSettingsFile(path: string): Payload | undefined {
  try {
    // Most are missing, and to look is much quicker than to fail.
    return parseFields((existsSync(path) && readText(path)?.trim()) || '{}')
  } catch {
    return undefined
  }
}
