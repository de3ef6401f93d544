import { DAY, HOUR, MINUTE, SECOND } from '../core/units.ts'

const KIB = 1024

/** Every bound of the bus. docs/crew.md states them. */
export const LIMITS = {
  bodyBytes: 1024 * KIB,
  metadataBytes: 16 * KIB,
  detailBytes: 64 * KIB,
  requestBytes: 4096 * KIB,
  page: 200,
  /** Counting stops here, so that a backlog costs no more than a few messages do. */
  counted: 100,
  searchedCharacters: 100_000,
  /** Codex cuts a tool call at 60 s. */
  waitSeconds: 55,
  leaseSeconds: DAY / SECOND,
  dependencies: 50,
  noteVersions: 50,
  windowsPerAgent: 200,
  channels: 200,
  locks: 1000,
  unfinishedTasks: 10_000,
  notes: 10_000,
  wakesPerHour: 10,
  callsPerMinute: 600,
} as const

export const LIFETIMES = {
  credential: DAY,
  /** A window that has not been heard from for this long counts as gone. */
  presence: 10 * MINUTE,
  /** A watcher renews its claim as it waits, so a killed one stops counting soon. */
  watcherLease: 3 * MINUTE,
  /** How long a request may be sent again and still count once. */
  receipt: HOUR,
  /** Of messages, finished tasks, deleted notes, and windows that are gone. */
  history: 30 * DAY,
} as const
