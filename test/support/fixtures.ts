import { onTestFinished } from 'vitest'
import { Scratch } from './scratch.ts'

/** A scratch home that is removed, with its daemon and processes, when the test ends. */
export function scratch(options = {}) {
  const made = new Scratch(options)
  onTestFinished(() => made.remove())
  return made
}
