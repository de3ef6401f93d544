import { MINUTE } from '../core/units.ts'

/** Local time, without `Intl`, whose start takes longer than a whole command. */
export function timeOf(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * MINUTE)
  return local.toISOString().slice(0, 19).replace('T', ' ')
}
