import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { WhenRule } from '../config/sections/when.ts'
import type { Settings } from '../config/settings.ts'
import type { Judge } from '../core/judge.ts'
import { oneLine } from '../core/text.ts'
import type { LiveConversation, Runtime } from '../runtime/feature.ts'
import { maskSecrets } from '../secrets/mask.ts'
import { Announcer } from './announcer.ts'
import { fingerprintOf, isTrustedCopy, ownFiles, type Plan, planFor } from './plan.ts'
import { type Outlets, ProjectHooks } from './project-hooks.ts'
import { type Revision, reloadBetween, revisionOf } from './revision.ts'
import { EnglishRules, type RuleOutlets } from './rules.ts'
import { type Trouble, troublesOf } from './troubles.ts'

/** A window's first event waits no longer for its hooks. Its adapter gives up after six seconds. */
const MAX_LOAD_WAIT_MS = 4000
/** For calls that are under way when their hooks are replaced. */
const RETIRE_GRACE_MS = 10_000
const MAX_LOGGED_PER_MINUTE = 200
const LOGGED_WIDTH = 2000

/** The hooks and the plain-English rules at work in one project, kept in step with its settings. */
export class Project {
  readonly root: string
  plan?: Plan
  hooks?: ProjectHooks
  rules?: EnglishRules
  /** When a window or a command last needed it. */
  usedAt = performance.now()
  readonly #runtime: Runtime
  readonly #outlets: Outlets & RuleOutlets
  readonly #announcer: Announcer
  #saves = 0
  #fingerprint?: string
  #revision?: Revision
  #written: readonly WhenRule[] = []
  #settings?: Settings
  #ready: Promise<unknown> = Promise.resolve()
  #logged = { minute: 0, count: 0 }

  constructor(runtime: Runtime, judge: Judge, root: string) {
    this.root = root
    this.#runtime = runtime
    this.#announcer = new Announcer(runtime.conversations)
    this.#outlets = {
      registry: runtime.registry,
      judge,
      tell: (text, conversation) => this.#tell(text, conversation),
      promptOf: (conversation) => runtime.conversations.get(conversation)?.prompt,
      onTrouble: () => this.announce(troublesOf(this, judge)),
      onOutput: (text) => this.#log(text),
    }
  }

  get windows(): LiveConversation[] {
    return this.#runtime.conversations.all().filter(({ root }) => root === this.root)
  }

  /** Loads what has changed. Resolves when that is done, or has taken too long. */
  async follow(): Promise<void> {
    const settings = this.#runtime.settings.for(this.root)
    if (settings !== this.#settings) {
      this.#settings = settings
      this.#followHooks(settings)
      this.#followRules(settings.config.when)
      this.announce()
    }
    // One save may follow another, and then it is the later one that counts.
    for (let awaited: unknown; awaited !== this.#ready; await awaited) awaited = this.#ready
  }

  lastingTroubles(): Trouble[] {
    return troublesOf(this, this.#outlets.judge).filter(({ lasts }) => lasts)
  }

  /** A save starts the telling afresh, since its author wants to know whether it helped. */
  announce(troubles = this.lastingTroubles()): void {
    for (const { key, problem, fix } of troubles) {
      for (const window of this.windows) this.#announcer.tellOnce(window, `${problem} ${fix}`, `${key} ${this.#saves}`)
    }
  }

  async close(graceMs: number): Promise<void> {
    this.rules?.close()
    await this.hooks?.retire(graceMs)
  }

  #followHooks(settings: Settings): void {
    const { locations } = this.#runtime
    const fingerprint = fingerprintOf(locations, this.root, settings)
    if (fingerprint === this.#fingerprint) return
    this.#fingerprint = fingerprint
    this.#saves++
    const before = this.#revision
    this.#revision = revisionOf(this.root, settings)
    const reload = before && reloadBetween(before, this.#revision)
    if (reload && this.plan && this.hooks) {
      const own = ownFiles(settings.hookFiles)
      this.plan = { ...this.plan, files: [...own, ...this.plan.files.filter(isTrustedCopy)] }
      this.hooks.reload(own, reload, () => this.#startAfresh(settings))
      this.#awaitLoad()
    } else this.#startAfresh(settings)
  }

  #startAfresh(settings: Settings): void {
    void this.hooks?.retire(RETIRE_GRACE_MS)
    this.plan = planFor(this.#runtime.locations, this.root, settings)
    this.hooks = this.plan.files.length > 0 ? new ProjectHooks(this.plan, this.#outlets) : undefined
    this.#awaitLoad()
  }

  #awaitLoad(): void {
    this.#ready = Promise.race([this.hooks?.loaded, sleep(MAX_LOAD_WAIT_MS, undefined, { ref: false })])
  }

  #followRules(written: readonly WhenRule[]): void {
    if (isDeepStrictEqual(written, this.#written)) return
    this.#written = written
    this.rules?.close()
    this.rules = written.length > 0 ? new EnglishRules(this.root, written, this.#outlets) : undefined
  }

  #tell(text: string, conversation?: string): void {
    const ids = conversation ? [conversation] : this.windows.map(({ id }) => id)
    for (const id of ids) this.#runtime.conversations.notify(id, { kind: 'log', text })
  }

  #log(text: string): void {
    const minute = Math.floor(performance.now() / 60_000)
    if (minute !== this.#logged.minute) this.#logged = { minute, count: 0 }
    if (this.#logged.count++ >= MAX_LOGGED_PER_MINUTE) return
    this.#runtime.log(`A hook in ${this.root} printed: ${oneLine(maskSecrets(text), LOGGED_WIDTH)}`)
  }
}
