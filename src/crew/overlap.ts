/** A path as every machine of a team spells it: relative to the top of a project, where `.` is all of it. */
export interface Place {
  project: string
  path: string
}

function contains(folder: string, path: string): boolean {
  return folder === '.' || folder === '/' || path === folder || path.startsWith(`${folder}/`)
}

/** Whether one is the other, or lies inside it. */
export function overlap(a: Place, b: Place): boolean {
  return a.project === b.project && (contains(a.path, b.path) || contains(b.path, a.path))
}
