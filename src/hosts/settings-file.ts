import { statSync } from 'node:fs'
import { readText } from '../system/files.ts'
import { type Payload, parseFields } from './payload.ts'

const MAX_BYTES = 4 * 1024 * 1024

/** A host's file, or no text when there is none. A repository could link one to a device, which is never read. */
export function readHostFile(path: string): string {
  // Most are missing, and to look is much quicker than to fail.
  const stats = statSync(path, { throwIfNoEntry: false })
  if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) throw new Error(`${path} is no file of settings.`)
  return (stats && readText(path)) ?? ''
}

/** A host's JSON settings: none when there is no file, and `undefined` when there is one that can't be read. */
export function readSettingsFile(path: string): Payload | undefined {
  try {
    return parseFields(readHostFile(path).trim() || '{}')
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOTDIR' ? {} : undefined
  }
}
