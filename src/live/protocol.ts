import type { Inquiry, Question, Ruling } from '../core/judge.ts'
import type { EventName, HookContext, HookResult } from '../hooks/events.ts'

export type Questions = Record<string, Question>

/** One hook file of a project. Messages name it by its place in the list. */
export interface HookFile {
  /** Short, for verdicts and errors. */
  name: string
  /** Where the user keeps it. */
  path: string
  /** Where it is loaded from: for a project's hook, a copy of the bytes that were trusted. */
  source: string
}

/** A handler, as its file declared it. */
export interface Declaration {
  event: EventName
  priority: number
  timeoutMs: number
  tools?: readonly string[]
  name?: string
}

export interface HandlerRef {
  file: number
  /** Its place among the file's handlers. */
  handler: number
  event: EventName
}

export interface StartMessage {
  kind: 'start'
  root: string
  /** One with a `failure` is not loaded again. */
  files: (HookFile & { failure?: string })[]
  /** Where compiled files are kept. */
  cache: string
}

/** Loads saved files beside the others. They take the next places in the list, and a place is never used again. */
export interface ReloadMessage {
  kind: 'reload'
  files: HookFile[]
  /** The copies that are out of date. They still answer the calls under way. */
  outdated: number[]
  /** Imported files that must be read again. */
  forget: string[]
}

/** The handlers run in order, and each is answered as it ends, until one denies or rewrites. */
export interface TripMessage {
  kind: 'trip'
  trip: number
  handlers: HandlerRef[]
  contexts: Partial<Record<EventName, HookContext>>
  isAwaited: boolean
}

export type ToHost =
  StartMessage | ReloadMessage | TripMessage | { kind: 'ruling'; question: number; ruling: Ruling<Questions> }

export interface Outcome {
  result?: HookResult
  error?: string
}

export type FromHost =
  | { kind: 'loaded'; file: number; handlers: Declaration[] }
  /** The file is out of use. When that `isFatal`, the process must be replaced as well. */
  | { kind: 'failed'; file: number; why: string; isFatal?: boolean }
  /** An outdated copy has left something running, so nothing was reloaded. */
  | { kind: 'lingers'; file: number }
  /** Something that the file left running has thrown. */
  | { kind: 'stray'; file: number; why: string }
  | ({ kind: 'answer'; trip: number } & Outcome)
  | { kind: 'ask'; file: number; question: number; inquiry: Omit<Inquiry<Questions>, 'purpose'> }
  | { kind: 'tell'; file: number; text: string; conversation?: string }

/** How long code may hold up its siblings when nobody is waiting for it. */
export const MAX_BLOCK_MS = 1500
export const MAX_LOAD_MS = 10_000
export const MAX_MEMORY_MB = 512

export const seconds = (ms: number): string => `${ms / 1000} s`
