import { oneLine } from '../core/text.ts'
import type { Pattern } from '../hooks/events.ts'
import type { LiveConversation, Runtime } from '../runtime/feature.ts'
import type { Alert } from './alerts.ts'
import { registerBuiltins } from './builtins.ts'
import { WorkerManager } from './manager.ts'
import { readSaved } from './saved.ts'
import type { WorkerResult } from './worker.ts'

const MESSAGE_WIDTH = 200

/** What each window's status line holds. */
const shown = new WeakMap<LiveConversation, string | undefined>()

/** The workers of one project that has a window open, and what its windows are told of them. */
export class OpenProject {
  readonly #runtime: Runtime
  readonly #root: string
  readonly #manager: WorkerManager

  /** `root` is spelled as the windows spell it. `onRun` is called after each run. */
  constructor(runtime: Runtime, root: string, onRun: () => void) {
    this.#runtime = runtime
    this.#root = root
    this.#manager = new WorkerManager(root, { locations: runtime.locations })
    this.#manager.onResult((result) => {
      onRun()
      this.#report(result)
    })
    this.configure()
  }

  get realRoot(): string {
    return this.#manager.root
  }

  configure(): void {
    registerBuiltins(this.#manager, this.#runtime.settings.for(this.#root).config.workers)
  }

  /** For each window that opens, and each change of the settings. */
  start(): void {
    this.#manager.start()
    this.#showStatus()
  }

  stop(): void {
    this.#manager.stop()
  }

  /** Follows up a run, whichever process made it. */
  followUp(name: string): void {
    this.#showStatus()
    if (name !== 'consolidate' && name !== 'reflexion') return
    const saved = readSaved<{ patterns: Pattern[]; learned: Pattern[] }>(this.#runtime.locations, this.realRoot, name)
    if (saved?.output && saved.lastRun.error === undefined) void this.#raise(name, saved.output.data)
  }

  async #raise(name: string, { patterns, learned }: { patterns: Pattern[]; learned: Pattern[] }): Promise<void> {
    const { executor } = this.#runtime
    const root = this.#root
    for (const pattern of learned) await executor.execute('PatternLearned', { root, pattern })
    if (name === 'consolidate' && patterns.length > 0) await executor.execute('PatternConsolidated', { root, patterns })
  }

  #report({ worker, error, alerts }: WorkerResult): void {
    if (error !== undefined) this.#runtime.log(`The ${worker} worker failed in ${this.#root}: ${error}`)
    if (alerts.length > 0) {
      const text = describe(worker, alerts)
      for (const { id } of this.#windows()) this.#runtime.conversations.notify(id, { kind: 'log', text })
    }
    this.followUp(worker)
  }

  #showStatus(): void {
    const text = this.#manager.statusLine()
    for (const window of this.#windows().filter((window) => shown.get(window) !== text)) {
      shown.set(window, text)
      this.#runtime.conversations.notify(window.id, { kind: 'status', key: 'workers', text })
    }
  }

  #windows(): LiveConversation[] {
    return this.#runtime.conversations.all().filter(({ root }) => root === this.#root)
  }
}

function describe(worker: string, alerts: Alert[]): string {
  const news = alerts.map(({ level, message }) => (level === 'ok' ? `back to ${message}` : message)).join(', ')
  const advice = alerts.some(({ level }) => level !== 'ok') ? ` See \`gaffer workers show ${worker}\`.` : ''
  return `Gaffer's ${worker} worker: ${oneLine(news, MESSAGE_WIDTH)}.${advice}`
}
