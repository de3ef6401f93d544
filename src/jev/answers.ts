import * as z from 'zod/mini'
import type { Answers, Question } from '../core/judge.ts'

const probability = z.number().check(z.minimum(0), z.maximum(1))
const yesOrNo = z.object({ noul: probability })
const chosen = z.object({ choice: z.string(), probabilities: z.record(z.string(), probability) })
const answered = z.object({ answers: z.record(z.string(), z.unknown()) })
const billed = z.object({ usage: z.object({ input_tokens: z.int().check(z.minimum(0)) }) })

/** `undefined` unless every question has a sound answer: a missing one is a failure, never a zero. */
export function answersIn<Q extends Record<string, Question>>(reply: unknown, questions: Q): Answers<Q> | undefined {
  const given = answered.safeParse(reply).data?.answers ?? {}
  const answers = Object.entries(questions).map(([name, question]) => {
    if (question.type === 'noul') return [name, yesOrNo.safeParse(given[name]).data?.noul]
    const answer = chosen.safeParse(given[name]).data
    return [name, answer && Object.hasOwn(question.criteria, answer.choice) ? answer : undefined]
  })
  return answers.every(([, answer]) => answer !== undefined) ? Object.fromEntries(answers) : undefined
}

export function tokensBilledIn(reply: unknown): number | undefined {
  return billed.safeParse(reply).data?.usage.input_tokens
}
