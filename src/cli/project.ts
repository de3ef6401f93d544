import { dirname, resolve } from 'node:path'
import { statOf } from '../config/sources.ts'
import { type Locations, projectFolder } from '../core/locations.ts'
import { realFolder } from '../system/files.ts'

export function isProject(root: string, locations: Locations): boolean {
  const folder = projectFolder(root)
  return statOf(folder)?.isDirectory() === true && realFolder(folder) !== realFolder(locations.config)
}

/** Looks upwards, but never past the top of a repository. */
export function nearestProject(start: string, locations: Locations): string {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (isProject(folder, locations) || statOf(resolve(folder, '.git'))) return folder
  }
  return start
}
