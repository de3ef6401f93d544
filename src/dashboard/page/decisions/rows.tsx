import type { ComponentChildren, TargetedKeyboardEvent, VNode } from 'preact'
import { oneLine } from '../../../core/text.ts'
import { labelOf } from '../../../store/journal-label.ts'
import type { Decision } from '../../api.ts'
import { duration, projectName, when } from '../format.ts'
import { VerdictBadge } from './verdicts.tsx'

interface RowsProps {
  decisions: Decision[]
  /** What was searched for. */
  words: string[]
  chosen?: string
  onChoose(decision: Decision): void
  /** Shown under the chosen row. */
  beneath?: ComponentChildren
}

const SUBJECT_CHARS = 200

/** One stop for the Tab key. Within it, the arrow keys, or j and k, move the choice. */
export function Rows({ decisions, words, chosen, onChoose, beneath }: RowsProps): VNode {
  const tabStop = decisions.find(({ id }) => id === chosen) ?? decisions[0]

  function move(event: TargetedKeyboardEvent<HTMLElement>, at: number): void {
    const to = { ArrowDown: at + 1, j: at + 1, ArrowUp: at - 1, k: at - 1, Home: 0, End: decisions.length - 1 }[
      event.key
    ]
    const decision = decisions[to ?? -1]
    if (to === undefined || !decision || to === at) return
    event.preventDefault()
    onChoose(decision)
    event.currentTarget.closest('ol')?.children[to]?.querySelector('button')?.focus()
  }

  return (
    <ol class="rows" aria-label="Decisions">
      {decisions.map((decision, at) => (
        <li key={decision.id}>
          <button
            type="button"
            class="row"
            aria-expanded={decision.id === chosen}
            tabIndex={decision === tabStop ? 0 : -1}
            onClick={() => onChoose(decision)}
            onKeyDown={(event) => move(event, at)}
          >
            <time>{when(decision.at)}</time>
            <VerdictBadge verdict={decision.verdict} />
            <Subject decision={decision} words={words} />
            <span class="minor">{projectName(decision.root)}</span>
            <span class="minor number">{duration(decision.ms)}</span>
          </button>
          {decision.id === chosen && beneath}
        </li>
      ))}
    </ol>
  )
}

function Subject({ decision, words }: { decision: Decision; words: string[] }): VNode {
  const { kind, subject } = labelOf(decision)
  return (
    <span class="subject">
      {kind && <i>{oneLine(kind, SUBJECT_CHARS)} </i>}
      <Marked text={oneLine(subject, SUBJECT_CHARS)} words={words} />
    </span>
  )
}

function Marked({ text, words }: { text: string; words: string[] }): VNode {
  const literals = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
  const pieces = words.length > 0 ? text.split(new RegExp(`(${literals.join('|')})`, 'i')) : [text]
  return <>{pieces.map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece))}</>
}
