import { setTimeout as sleep } from 'node:timers/promises'
import type { Judge } from '../core/judge.ts'
import { HookPriority } from '../hooks/events.ts'
import type { Batch, HookRegistry, Registration } from '../hooks/registry.ts'
import { isTrustedCopy, type Plan } from './plan.ts'
import type { Declaration, HookFile } from './protocol.ts'
import type { Reload } from './revision.ts'
import { type Reply, type Report, Supervisor } from './supervisor.ts'
import type { RemoteCall } from './trips.ts'

/** Where hooks are registered, and who hears from them. */
export interface Outlets {
  registry: HookRegistry
  judge: Judge
  /** A line for the person: for one conversation, or else for each of the project's. */
  tell(text: string, conversation?: string): void
  /** A hook has failed, once or for good. */
  onTrouble(): void
  onOutput(text: string): void
}

export interface FileState extends HookFile {
  state: 'loading' | 'ready' | 'failed to load' | 'cut off'
  /** Why it failed to load, or was cut off. */
  failure?: string
  /** The last error of its handlers, or of something that it left running. */
  lastError?: string
  /** Ids in the registry. */
  handlers: string[]
}

/** The process times a handler itself. The executor waits longer, so that a stuck process can be replaced in time. */
const RESTART_ALLOWANCE_MS = 4000
const IDLE_POLL_MS = 20
/** An outdated copy's memory comes back only with a new process. */
const MAX_OUTDATED = 100

/** One project's hook files, the user's own among them, as handlers in a registry. */
export class ProjectHooks {
  files: FileState[]
  /** Resolves once every file has loaded or failed. */
  loaded: Promise<void>
  /** Outdated ones too, since messages name a file by its place here. */
  readonly #copies: FileState[] = []
  readonly #root: string
  readonly #outlets: Outlets
  readonly #supervisor: Supervisor
  readonly #remote = new Map<string, Omit<RemoteCall, 'context'>>()
  #onLoaded = (): void => {}
  #startAfresh = (): void => {}
  #isRetired = false

  constructor(plan: Plan, outlets: Outlets) {
    this.#root = plan.root
    this.#outlets = outlets
    this.files = plan.files.map((file) => this.#add(file))
    this.loaded = this.#untilLoaded()
    this.#supervisor = new Supervisor(plan, {
      onReport: (report, reply) => this.#hear(report, reply),
      onOutput: outlets.onOutput,
    })
    this.#supervisor.start()
    this.#noteProgress()
  }

  get pid(): number | undefined {
    return this.#supervisor.pid
  }

  get isIdle(): boolean {
    return this.#supervisor.isIdle
  }

  /** The handlers that a file declared. */
  handlersOf({ handlers }: FileState): Registration[] {
    return this.#outlets.registry.list().filter(({ id }) => handlers.includes(id) && this.#remote.has(id))
  }

  /**
   * Loads the user's files that were saved or have failed, and leaves the others their state. Where that can't be done,
   * which may turn out later, it calls `startAfresh`.
   */
  reload(own: HookFile[], { kept, forget }: Reload, startAfresh: () => void): void {
    const isSound = ({ failure }: FileState): boolean => failure === undefined
    const trusted = this.files.filter(isTrustedCopy)
    const staying = [...this.files.filter((file) => kept.includes(file.path) && isSound(file)), ...trusted]
    if (staying.length === 0 || !staying.every(isSound) || this.#copies.length - this.files.length > MAX_OUTDATED) {
      startAfresh()
      return
    }

    const outdated = this.files.filter((file) => !staying.includes(file))
    for (const file of outdated) this.#unregister(file)
    const copyOf = ({ path }: HookFile): FileState | undefined => staying.find((file) => file.path === path)
    const saved = own.filter((file) => !copyOf(file))
    this.files = [...own.map((file) => copyOf(file) ?? this.#add(file)), ...trusted]
    this.loaded = this.#untilLoaded()
    this.#startAfresh = startAfresh
    this.#supervisor.reload({ files: saved, outdated: outdated.map((file) => this.#copies.indexOf(file)), forget })
    this.#noteProgress()
  }

  /** Takes the handlers out at once, and ends the process when the calls under way have ended, or after `graceMs`. */
  async retire(graceMs: number): Promise<void> {
    this.#isRetired = true
    for (const file of this.files) this.#unregister(file)
    this.#onLoaded()
    await this.idle(graceMs)
    this.#supervisor.stop()
  }

  async idle(withinMs: number): Promise<void> {
    const deadline = performance.now() + withinMs
    while (!this.isIdle && performance.now() < deadline) await sleep(IDLE_POLL_MS)
  }

  #add(planned: Plan['files'][number]): FileState {
    const file: FileState = { ...planned, state: planned.failure ? 'failed to load' : 'loading', handlers: [] }
    this.#copies.push(file)
    this.#standIn(file)
    return file
  }

  /** Whoever waits for an earlier load is let go, to wait for this one. */
  #untilLoaded(): Promise<void> {
    this.#onLoaded()
    return new Promise((resolve) => {
      this.#onLoaded = resolve
    })
  }

  /** Nobody knows what a file would have refused until it has loaded, so meanwhile it fails on every tool call. */
  #standIn(file: FileState): void {
    const fail = (): never => {
      throw new Error(file.failure ?? 'it is still loading')
    }
    const options = { name: file.name, root: this.#root }
    file.handlers = [this.#outlets.registry.register('PreToolUse', fail, HookPriority.Critical, options)]
  }

  #register(file: FileState, index: number, declarations: Declaration[]): void {
    this.#unregister(file)
    file.state = 'ready'
    file.handlers = declarations.map(({ event, priority, timeoutMs, tools, name }, handler) => {
      const id = this.#outlets.registry.registerBatched(event, this.#batch, priority, {
        name: name ? `${file.name} (${name})` : file.name,
        root: this.#root,
        tools,
        timeoutMs: timeoutMs + RESTART_ALLOWANCE_MS,
      })
      this.#remote.set(id, { file: index, handler, event, timeoutMs })
      return id
    })
  }

  #unregister(file: FileState): void {
    for (const id of file.handlers) this.#outlets.registry.unregister(id)
  }

  readonly #batch: Batch = (calls, isAwaited) => {
    const remote = calls.map(
      ({ registration, context }) => ({ ...this.#remote.get(registration.id), context }) as RemoteCall,
    )
    // Those that nobody waits for don't wait for each other either.
    const trips = isAwaited ? [remote] : remote.map((call) => [call])
    const answers = trips.flatMap((trip) => this.#supervisor.call(trip, isAwaited))
    for (const [at, { file }] of remote.entries())
      answers[at]?.catch(({ message }: Error) => this.#noteError(file, message))
    return answers
  }

  #hear(report: Report, reply: Reply): void {
    const file = this.#copies[report.file] as FileState
    const isCurrent = !this.#isRetired && this.files.includes(file)
    switch (report.kind) {
      case 'loaded':
        if (file.state === 'loading' && isCurrent) this.#register(file, report.file, report.handlers)
        break
      case 'failed':
        // The handlers of a file that is cut off stay, and fail, so that no allow stands on its events.
        file.state = file.state === 'loading' ? 'failed to load' : 'cut off'
        file.failure = report.why
        this.#outlets.onTrouble()
        break
      case 'lingers':
        if (!this.#isRetired) this.#startAfresh()
        break
      case 'stray':
        this.#noteError(report.file, report.why)
        break
      case 'tell':
        this.#outlets.tell(`${file.name}: ${report.text}`, report.conversation)
        break
      case 'ask':
        void this.#outlets.judge
          .ask({ ...report.inquiry, purpose: file.name })
          .then((ruling) => reply({ kind: 'ruling', question: report.question, ruling }))
    }
    this.#noteProgress()
  }

  #noteError(index: number, why: string): void {
    const file = this.#copies[index]
    if (file?.state !== 'ready') return
    file.lastError = why
    this.#outlets.onTrouble()
  }

  #noteProgress(): void {
    if (this.files.every(({ state }) => state !== 'loading')) this.#onLoaded()
  }
}
