import { type WorkersConfig, workers } from '../config/sections/workers.ts'
import { plural } from '../core/text.ts'
import type { Threshold } from './alerts.ts'
import type { WorkerOptions } from './worker.ts'

const READING_LASTS_MS = 30 * 60 * 1000

/** In the order in which they run: the quick ones first. */
const DESCRIPTIONS = {
  health: 'Memory, disk, load and the heaviest processes',
  audit: 'Exposed key files, broad agent permissions, unpinned MCP commands, hooks that point at nothing',
  consolidate: 'Commands that you always approve, as suggested rules',
  reflexion: 'What fixed a failed command, and which routed turns failed',
  map: 'Languages, packages, entry points, commands and the most changed files',
  security: 'Secrets and clearly dangerous code',
  ddd: 'Import cycles and breaches of declared layers',
  progress: 'Commits, diff size, checklists, TODOs and check results',
  cache: "Caps Gaffer's own files, and reports the project's caches",
}

export type WorkerName = keyof typeof DESCRIPTIONS
export const WORKER_NAMES = Object.keys(DESCRIPTIONS) as WorkerName[]

export interface WorkerConfig extends Required<WorkerOptions> {
  name: WorkerName
  description: string
}

/** How a built-in worker runs under the user's settings. */
export function configOf(name: WorkerName, config: WorkersConfig): WorkerConfig {
  const { enabled, interval_minutes, timeout_seconds } = config[name]
  return {
    name,
    description: DESCRIPTIONS[name],
    enabled: config.enabled && enabled,
    intervalMs: interval_minutes * 60_000,
    timeoutMs: timeout_seconds * 1000,
    thresholds: thresholdsOf(config)[name] ?? [],
  }
}

/** Every built-in worker, as it runs by default. */
export const WORKER_CONFIGS = Object.fromEntries(
  WORKER_NAMES.map((name) => [name, configOf(name, workers.parse(undefined))]),
) as Record<WorkerName, WorkerConfig>

function thresholdsOf({ health }: WorkersConfig): Partial<Record<WorkerName, Threshold[]>> {
  const reading = (metric: keyof typeof health.warn_at, label: Threshold['label']): Threshold => {
    return { metric, warning: health.warn_at[metric], label, lastsMs: READING_LASTS_MS }
  }
  const count = (metric: string, noun: string): Threshold => {
    return { metric, warning: 1, counts: true, label: (value) => plural(value, noun) }
  }
  return {
    health: [
      reading('memory_percent', (value) => `memory ${value}% full`),
      reading('disk_percent', (value) => `disk ${value}% full`),
      reading('load_per_core', (value) => `load ${value} per core`),
    ],
    audit: [count('key_files', 'exposed key file'), { ...count('settings', 'risky agent setting'), quiet: true }],
    consolidate: [{ ...count('suggested', 'suggested rule'), quiet: true }],
    security: [count('secrets', 'possible secret'), { ...count('dangers', 'dangerous line'), quiet: true }],
    ddd: [count('breaches', 'forbidden import'), { ...count('cycles', 'import cycle'), quiet: true }],
  }
}
