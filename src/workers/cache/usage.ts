import { lstatSync } from 'node:fs'
import { entriesOf } from '../../system/files.ts'
import { sum } from '../jobs/job.ts'

export interface StoredFile {
  path: string
  bytes: number
  changedAt: number
}

/** The regular files below a folder. Links are not followed. */
export function filesBelow(folder: string): StoredFile[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    if (entry.isDirectory()) return filesBelow(path)
    const stats = entry.isFile() ? lstatSync(path, { throwIfNoEntry: false }) : undefined
    return stats ? [{ path, bytes: stats.size, changedAt: stats.mtimeMs }] : []
  })
}

export function bytesOf(files: { bytes: number }[]): number {
  return sum(files.map(({ bytes }) => bytes))
}
