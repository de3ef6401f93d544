import { isWithin, overlap } from '../../shell/paths.ts'
import { realFolder } from '../../system/files.ts'
import { workTreeOf } from './work-tree.ts'

/** Where one window works: its project, and any other work tree that it has edited in. */
export class Ground {
  readonly #folders = new Set<string>()

  addProject(root: string): void {
    const real = realFolder(root)
    this.#folders.add(workTreeOf(real) ?? real)
  }

  /** Says whether the ground has grown. */
  addEdits(paths: Iterable<string>): boolean {
    const { size } = this.#folders
    for (const path of paths) {
      const workTree = [...this.#folders].some((folder) => isWithin(path, folder)) ? undefined : workTreeOf(path)
      if (workTree) this.#folders.add(workTree)
    }
    return this.#folders.size > size
  }

  meets(other: Ground): boolean {
    return [...this.#folders].some((mine) => [...other.#folders].some((theirs) => overlap(mine, theirs)))
  }
}
