/** Sets a key as the newest in a map that holds at most `limit`, forgetting the oldest. */
export function remember<K, V>(map: Map<K, V>, key: K, value: V, limit: number): void {
  map.delete(key)
  map.set(key, value)
  if (map.size > limit) map.delete(map.keys().next().value as K)
}

/** The same for a set. */
export function include<T>(set: Set<T>, values: readonly T[], limit: number): void {
  for (const value of values) set.add(value)
  for (const oldest of set) {
    if (set.size <= limit) return
    set.delete(oldest)
  }
}
