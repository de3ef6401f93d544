import type { HookRegistry } from '../hooks/registry.ts'
import { GUARD } from './answers.ts'

/** Gives the guard's judgement a voice, above every priority that a hook can have, so nothing runs ahead of a deny. */
export function registerGuard(registry: HookRegistry): void {
  registry.register(
    'PreToolUse',
    ({ judgement }) => judgement && { verdict: judgement.verdict, reason: judgement.reason },
    Number.POSITIVE_INFINITY,
    { name: GUARD, builtin: 'guards' },
  )
}
