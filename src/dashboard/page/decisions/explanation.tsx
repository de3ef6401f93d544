import type { VNode } from 'preact'
import { printable } from '../../../core/text.ts'
import type { Decision } from '../../api.ts'
import { duration, HOST_NAMES, moment } from '../format.ts'
import { Prose } from '../parts.tsx'
import { VerdictBadge } from './verdicts.tsx'

const OUTCOMES = { ran: 'It ran', failed: 'It ran and failed', refused: 'It did not run' }

export function Explanation({ decision }: { decision: Decision }): VNode {
  const { id, at, verdict, subject, line, parts, opinions } = decision
  return (
    <article class="explanation" aria-label="Explanation">
      <header>
        <VerdictBadge verdict={verdict} />
        <time>{moment(at)}</time>
        <code>gaffer why {id}</code>
      </header>
      <pre>{printable(subject)}</pre>
      <p class="line">
        <Prose text={line} />
      </p>

      {parts.length > 0 && <h3>What it would do</h3>}
      {parts.map((part, index) => (
        <div key={index} class="finding">
          <VerdictBadge verdict={part.verdict} />
          <div>
            <samp>{printable(part.text)}</samp>
            {!line.includes(part.reason) && (
              <p>
                <Prose text={part.reason} />
              </p>
            )}
            <ul class="effects">
              {part.effects.map((effect) => (
                <li key={effect}>{printable(effect)}</li>
              ))}
            </ul>
          </div>
        </div>
      ))}

      {opinions.length > 1 && <h3>Who said what</h3>}
      {opinions.length > 1 &&
        opinions.map((opinion, index) => (
          <div key={index} class="finding">
            <VerdictBadge verdict={opinion.verdict} />
            <div>
              {printable(opinion.source)}
              <p>
                <Prose text={opinion.reason} />
              </p>
            </div>
          </div>
        ))}

      <dl>
        {factsOf(decision).flatMap(([name, fact]) => [
          <dt key={name}>{name}</dt>,
          <dd key={fact}>{printable(fact)}</dd>,
        ])}
      </dl>
    </article>
  )
}

function factsOf({ host, mode, cwd, ms, held_ms, place, outcome, tool }: Decision): [string, string][] {
  const waited = held_ms > 0 ? `, then waited ${duration(held_ms)} for room` : ''
  const facts: [string, string][] = [
    ['Window', `${HOST_NAMES[host]}, ${mode ?? 'unknown'} mode`],
    ['Folder', cwd],
    ['Took', `${duration(ms)} in the ${place}${waited}`],
  ]
  return tool ? [...facts, ['Outcome', outcome ? OUTCOMES[outcome] : 'Not known']] : facts
}
