/**
 * A map that forgets its older half when it is full. That costs nothing for each entry, where dropping the oldest
 * key of a large `Map` again and again is slow.
 */
export class Recent<V> {
  readonly #limit: number
  readonly #weigh: (key: string, value: V) => number
  #young = new Map<string, V>()
  #old = new Map<string, V>()
  #weight = 0

  /** It holds at least the last `limit` of weight that was used, and at most about twice that. */
  constructor(limit: number, weigh: (key: string, value: V) => number = () => 1) {
    this.#limit = limit
    this.#weigh = weigh
  }

  get(key: string): V | undefined {
    const young = this.#young.get(key)
    if (young !== undefined) return young
    const old = this.#old.get(key)
    return old === undefined ? undefined : this.set(key, old)
  }

  set(key: string, value: V): V {
    if (this.#weight >= this.#limit) {
      this.#old = this.#young
      this.#young = new Map()
      this.#weight = 0
    }
    this.#young.set(key, value)
    this.#weight += this.#weigh(key, value)
    return value
  }
}
