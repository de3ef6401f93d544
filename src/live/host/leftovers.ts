/** What Node's `async_hooks` hands out for a timer or a handle. */
interface Resource {
  _destroyed?: boolean
  hasRef?(): boolean | undefined
}

/** The kinds of resource that can call a hook's code again and again, or that hold a port or a program. */
export const LASTING = /^(?:Timeout|(?:PROCESS|TCP|TCPSERVER|PIPESERVER|UDP|FSEVENT|SIGNAL)WRAP|STATWATCHER|WORKER)$/

const FIRST_SWEEP_AT = 64

/** What one file's code has started. While any of it runs, nothing but the end of the process can stop that file. */
export class Leftovers {
  #started: WeakRef<Resource>[] = []
  #sweepAt = FIRST_SWEEP_AT

  note(resource: Resource): void {
    // The new one is not swept, since Node is still making it.
    if (this.#started.length >= this.#sweepAt) this.#sweep()
    this.#started.push(new WeakRef(resource))
  }

  get isEmpty(): boolean {
    this.#sweep()
    return this.#started.length === 0
  }

  #sweep(): void {
    this.#started = this.#started.filter((started) => isRunning(started.deref()))
    this.#sweepAt = Math.max(FIRST_SWEEP_AT, 2 * this.#started.length)
  }
}

/** A handle stops answering `hasRef` once it is closed. What can't be asked is taken to run. */
function isRunning(resource: Resource | undefined): boolean {
  if (!resource || resource._destroyed) return false
  return !resource.hasRef || resource.hasRef() !== undefined
}
