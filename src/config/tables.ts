export type Table = Record<string, unknown>

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date)
}

/** Lists of entries, such as `[[rules]]`, are joined. In tables the upper value wins, key by key. */
export function layOver(lower: Table, upper: Table): Table {
  const merged = { ...lower }
  for (const [key, value] of Object.entries(upper)) {
    const under = lower[key]
    if (isTable(under) && isTable(value)) merged[key] = layOver(under, value)
    else if (Array.isArray(under) && Array.isArray(value) && value.every(isTable) && under.every(isTable)) {
      merged[key] = [...under, ...value]
    } else merged[key] = value
  }
  return merged
}
