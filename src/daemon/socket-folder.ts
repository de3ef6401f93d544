import { lstatSync, mkdirSync } from 'node:fs'

/** Whoever can write in the socket's folder can answer in the daemon's place, so it must be the user's alone. */
export function assertPrivate(folder: string): void {
  const stats = lstatSync(folder)
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) {
    throw new Error(
      `${folder} is not a folder of your own, so no socket is used there. Remove it, or move GAFFER_HOME.`,
    )
  }
  if (stats.mode & 0o077) throw new Error(`${folder} is open to other users. Run: chmod 700 '${folder}'`)
}

export function makePrivate(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  assertPrivate(folder)
}
