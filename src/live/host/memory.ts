import { MAX_MEMORY_MB } from '../protocol.ts'
import type { Hook } from './hook.ts'

const MAX_BYTES = MAX_MEMORY_MB * 2 ** 20

/** Books the growth of the whole process, buffers included, to whichever file's code was running. */
export class MemoryMeter {
  readonly #charged = new Set<Hook>()
  #bytes = process.memoryUsage.rss()

  /** Books the growth since the last charge. False once the process is over its limit. */
  charge(hook: Hook | undefined): boolean {
    const bytes = process.memoryUsage.rss()
    if (hook) {
      hook.grownBytes += bytes - this.#bytes
      this.#charged.add(hook)
    }
    this.#bytes = bytes
    return bytes <= MAX_BYTES
  }

  greediest(): Hook | undefined {
    return [...this.#charged].sort((a, b) => b.grownBytes - a.grownBytes)[0]
  }
}
