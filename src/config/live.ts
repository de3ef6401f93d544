import { isDeepStrictEqual } from 'node:util'
import type { Locations } from '../core/locations.ts'
import { type LastGood, loadSettings } from './load.ts'
import type { LiveSettings, Settings } from './settings.ts'
import { isCurrent } from './sources.ts'
import { PathWatcher } from './watch.ts'

export const MAX_PROJECTS = 128
/** An editor's save is several steps, and the file may be empty or missing between them. */
const SETTLE_MS = 25
/** The handlers of one event share one look at the disk. */
const FRESH_MS = 2

interface Entry {
  settings: Settings
  lastGood: LastGood
  checkedAt: number
}

/** Watches tell of a change soon. `for` also looks for itself, so it is right even where a watch is late or lost. */
export function watchSettings(locations: Locations): LiveSettings {
  /** From the least recently used. The user's own settings are under `undefined`. */
  const entries = new Map<string | undefined, Entry>()
  const listeners: (() => void)[] = []
  const watcher = new PathWatcher(scheduleSweep)
  let sweeping: NodeJS.Timeout | undefined
  let untold = false
  let closed = false

  function scheduleSweep(): void {
    if (!closed) sweeping ??= setTimeout(sweep, SETTLE_MS).unref()
  }

  /** Watches are renewed first, so that nothing can change unseen between the look and the watch. */
  function sweep(): void {
    sweeping = undefined
    const sources = [...entries.values()].reverse().flatMap(({ settings }) => settings.sources)
    watcher.follow(new Set(sources.map(({ path }) => path)))
    for (const [root, entry] of entries) refresh(root, entry)
    if (!untold) return
    untold = false
    for (const listener of listeners) listener()
  }

  function refresh(root: string | undefined, entry: Entry): void {
    entry.checkedAt = performance.now()
    if (entry.settings.sources.every(isCurrent)) return
    const settings = loadSettings(locations, root, entry.lastGood)
    if (isDeepStrictEqual(settings, entry.settings)) return
    entry.settings = settings
    untold = true
    scheduleSweep()
  }

  function open(root: string | undefined): Entry {
    // A project first seen while the user's file is broken still gets that file's last good rules.
    if (root !== undefined) settingsFor(undefined)
    const lastGood: LastGood = new Map(entries.get(undefined)?.lastGood)
    const [oldest] = [...entries.keys()].filter((key) => key !== undefined)
    if (entries.size > MAX_PROJECTS) entries.delete(oldest)
    scheduleSweep()
    return { settings: loadSettings(locations, root, lastGood), lastGood, checkedAt: performance.now() }
  }

  function settingsFor(root?: string): Settings {
    const entry = entries.get(root) ?? open(root)
    if (performance.now() - entry.checkedAt > FRESH_MS) refresh(root, entry)
    entries.delete(root)
    entries.set(root, entry)
    return entry.settings
  }

  settingsFor(undefined)
  return {
    for: settingsFor,
    onChange: (listener) => void listeners.push(listener),
    close: () => {
      closed = true
      clearTimeout(sweeping)
      watcher.close()
    },
  }
}
