declare const __BUILD__: Build | undefined

export interface Build {
  version: string
  /** When it was built. The later of two builds is the newer. */
  at: number
}

/** Filled in by the build. Source that runs unbuilt, as in unit tests, is older than any build. */
export const BUILD: Build = typeof __BUILD__ === 'undefined' ? { version: 'source', at: 0 } : __BUILD__
