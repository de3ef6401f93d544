/** A hook's input, of which nothing is taken on trust. */
export type Payload = Readonly<Record<string, unknown>>

export const text = (value: unknown): string => (typeof value === 'string' ? value : '')
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const fields = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value ? { ...value } : {}

/** The fields of some JSON text, or `undefined` when it is no JSON. */
export function parseFields(json: string): Payload | undefined {
  try {
    return fields(JSON.parse(json))
  } catch {
    return undefined
  }
}
