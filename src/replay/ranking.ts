/** Counts things by key in bounded memory. When there are too many keys, the rarer half is forgotten. */
export class Ranking<T extends { count: number }> {
  readonly #limit: number
  #entries = new Map<string, T>()

  constructor(limit: number) {
    this.#limit = limit
  }

  get(key: string): T | undefined {
    return this.#entries.get(key)
  }

  count(key: string, first: () => Omit<T, 'count'>): T {
    let entry = this.#entries.get(key)
    if (!entry) {
      if (this.#entries.size >= this.#limit) this.#entries = new Map(this.#ranked().slice(0, this.#limit / 2))
      // A copy, since a slice of a string keeps the whole of it alive.
      const [ownKey, fields] = structuredClone([key, first()] as const)
      entry = { count: 0, ...fields } as T
      this.#entries.set(ownKey, entry)
    }
    entry.count++
    return entry
  }

  /** The commonest first. */
  all(): T[] {
    return this.#ranked().map(([, entry]) => entry)
  }

  #ranked(): [string, T][] {
    return [...this.#entries].sort(([, a], [, b]) => b.count - a.count)
  }
}
