export interface Scale {
  ticks: number[]
  /** Where a value lies, from 0 at the bottom to 1 at the top. */
  place(value: number): number
}

const STEPS = 3

/** From zero to a round number at or above `max`. Steps are whole multiples of `unit`. */
export function linearScale(max: number, unit = 1): Scale {
  const least = Math.max(1, max / unit / STEPS)
  const magnitude = 10 ** Math.floor(Math.log10(least))
  const step = unit * magnitude * ([1, 2, 3, 4, 5, 6, 8].find((factor) => factor * magnitude >= least) ?? 10)
  return { ticks: Array.from({ length: STEPS + 1 }, (_, at) => at * step), place: (value) => value / (STEPS * step) }
}

/** Powers of ten from `floor` upwards, for values that lie far apart. */
export function logScale(floor: number, max: number): Scale {
  const decades = Math.max(STEPS, Math.ceil(Math.log10(Math.max(max, floor) / floor)))
  return {
    ticks: Array.from({ length: decades + 1 }, (_, at) => floor * 10 ** at),
    place: (value) => Math.log10(Math.max(value, floor) / floor) / decades,
  }
}
