import { isTable } from '../config/tables.ts'
import { messageOf } from '../core/text.ts'

/** `subject` is the argument's name, as the user knows it. */
export function parseJsonObject(subject: string, json: string): Record<string, unknown> {
  let value: unknown
  try {
    value = JSON.parse(json)
  } catch (error) {
    throw new Error(`${subject} must be a JSON object: ${messageOf(error)}.`)
  }
  if (!isTable(value)) throw new Error(`${subject} must be a JSON object, such as {"key": "value"}.`)
  return value
}
