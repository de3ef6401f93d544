import type { VNode } from 'preact'
import type { Verdict } from '../../../core/verdict.ts'
import { Badge, type Tone } from '../parts.tsx'

const TONES: Record<Verdict, Tone> = { allow: 'good', pass: 'plain', hold: 'busy', ask: 'warn', deny: 'bad' }

export function VerdictBadge({ verdict }: { verdict: Verdict }): VNode {
  return <Badge tone={TONES[verdict]}>{verdict}</Badge>
}
