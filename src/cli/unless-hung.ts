import type { Locations } from '../core/locations.ts'

/** Waits for a call to the daemon. If it fails because the daemon has hung, the error says so, and what to do. */
export async function unlessHung<T>(locations: Locations, call: Promise<T>): Promise<T> {
  try {
    return await call
  } catch (error) {
    const hang = await (await import('../doctor/hang.ts')).findHang(locations)
    throw hang ? new Error(`${hang.problem} ${hang.fix}`) : error
  }
}
