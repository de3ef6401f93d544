import type { HostRule, Mode } from '../core/events.ts'
import type { Locations } from '../core/locations.ts'
import type { Trait } from '../core/subscription.ts'
import type { Verdict } from '../core/verdict.ts'
import type { Part } from '../shell/effects.ts'
import type { Rule } from './rule.ts'

export type GuardVerdict = Exclude<Verdict, 'hold'>

/** The most paths that a conversation is remembered to have made. */
export const MAX_CREATED = 5000

/** Where a call is made, and under which rules. */
export interface Situation {
  cwd: string
  root: string
  locations: Locations
  mode?: Mode
  /** From `config.toml`. */
  rules: readonly Rule[]
  hostRules?: readonly HostRule[]
  /** Folders that the user has added to the conversation. */
  directories?: readonly string[]
  /** What else is Gaffer's own, beside `locations`: its built code, and what its config links to. */
  setup?: readonly string[]
  /** Real paths that this conversation made, and so may delete. */
  created?: ReadonlySet<string>
}

export interface JudgedPart extends Part {
  verdict: GuardVerdict
  reason: string
}

/** The guard's answer about one tool call. It is plain JSON, since it crosses the socket. */
export interface Judgement {
  verdict: GuardVerdict
  /** A sentence for a person. */
  reason: string
  /** False when the mode or one of the host's rules forbids an allow from anybody. */
  allowable: boolean
  /** `unknown` is here only for a pass that Jev may turn into an allow. */
  traits: Trait[]
  parts: JudgedPart[]
  /** Real paths that the call would write or delete. */
  changes: string[]
  /** Those of `changes` that don't exist yet. */
  creates: string[]
  /** Small local scripts that an unknown command would run. */
  scripts: string[]
  /** `NAME=value`, for the variables of those scripts and of tasks. In `parts` no name tells that a value is a secret. */
  assigned?: string[]
}
