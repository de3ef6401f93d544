export type Question =
  | { type: 'noul'; instructions: string; criteria?: { true: string; false: string } }
  | { type: 'choice'; instructions: string; criteria: Record<string, string> }

export interface Choice {
  choice: string
  probabilities: Record<string, number>
}

/** A yes-or-no question is answered with the probability of yes. */
export type Answers<Q extends Record<string, Question>> = {
  [Name in keyof Q]: Q[Name] extends { type: 'choice' } ? Choice : number
}

export interface Inquiry<Q extends Record<string, Question>> {
  /** What the spend is booked under: `guard`, `finish`, `router`, a hook's name. */
  purpose: string
  /** Any JSON. Secrets in it are masked before it leaves. */
  state: unknown
  questions: Q
  /** The conversation that pays. */
  conversation?: string
  deadlineMs?: number
}

export type Ruling<Q extends Record<string, Question>> =
  { ok: true; answers: Answers<Q>; usd: number } | { ok: false; why: string }

/** Jev, as features see it. */
export interface Judge {
  /** Whether the user has logged in. */
  readonly ready: boolean
  /** Never rejects and never outlasts its deadline. Either every question is answered, or none is. */
  ask<const Q extends Record<string, Question>>(inquiry: Inquiry<Q>): Promise<Ruling<Q>>
}
