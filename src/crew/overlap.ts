import { overlap as pathsOverlap } from '../shell/paths.ts'

/** A path as every machine of a team spells it: relative to the top of a project, where `.` is all of it. */
export interface Place {
  project: string
  path: string
}

/** Whether one is the other, or lies inside it. */
export function overlap(a: Place, b: Place): boolean {
  return a.project === b.project && (a.path === '.' || b.path === '.' || pathsOverlap(a.path, b.path))
}
