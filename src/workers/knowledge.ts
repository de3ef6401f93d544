import { remember } from '../core/bounded.ts'
import type { Locations } from '../core/locations.ts'
import { realFolder } from '../system/files.ts'
import type { MapReport } from './jobs/map.ts'
import type { ReflexionReport } from './jobs/reflexion.ts'
import { Lessons } from './lessons.ts'
import { readSaved } from './saved.ts'

export interface ProjectSize {
  files: number
  lines?: number
}

const MAX_PROJECTS = 64

/** What the workers have saved that events need. Each file is read once, until `forget`. */
export class Knowledge {
  readonly #locations: Locations
  readonly #sizes = new Map<string, ProjectSize | undefined>()
  readonly #lessons = new Map<string, Lessons>()

  constructor(locations: Locations) {
    this.#locations = locations
  }

  sizeOf(root: string): ProjectSize | undefined {
    if (!this.#sizes.has(root)) {
      const map = this.#read<MapReport>(root, 'map')
      remember(this.#sizes, root, map?.files ? { files: map.files, lines: map.lines } : undefined, MAX_PROJECTS)
    }
    return this.#sizes.get(root)
  }

  lessonsOf(root: string): Lessons {
    const lessons =
      this.#lessons.get(root) ?? new Lessons(this.#read<ReflexionReport>(root, 'reflexion')?.patterns ?? [])
    remember(this.#lessons, root, lessons, MAX_PROJECTS)
    return lessons
  }

  forget(): void {
    this.#sizes.clear()
    this.#lessons.clear()
  }

  #read<Data>(root: string, name: string): Data | undefined {
    return readSaved<Data>(this.#locations, realFolder(root), name)?.output?.data
  }
}
