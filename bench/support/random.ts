/** Repeatable chance. */
export function seeded(seed) {
  let state = seed
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
  return {
    random,
    between: ([low, high]) => low + random() * (high - low),
    oneOf: (items) => items[Math.floor(random() * items.length)],
  }
}
