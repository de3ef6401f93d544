import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import { printable } from '../../../core/text.ts'
import type { Verdict } from '../../../core/verdict.ts'
import { type DecisionPage, type DecisionQuery, MAX_SEARCH_CHARS } from '../../api.ts'
import { brief, period, projectName } from '../format.ts'
import { Choice } from '../parts.tsx'

export interface Refinable {
  query: DecisionQuery
  /** Changes part of the query, and goes back to its first page unless told which. */
  refine(change: DecisionQuery): void
}

/** A hold is never the last word on a call, so the journal has none. */
const FILTERS = [
  ['All', undefined],
  ['Allow', 'allow'],
  ['Pass', 'pass'],
  ['Ask', 'ask'],
  ['Deny', 'deny'],
] as const

export function matchCount({ counts }: DecisionPage, verdict?: Verdict): number {
  return verdict ? counts[verdict] : Object.values(counts).reduce((sum, amount) => sum + amount)
}

export function Filters({ page, query, refine }: Refinable & { page: DecisionPage }): VNode {
  const { from, to } = query
  const verdicts = FILTERS.map(([label, value]) => ({ label, value, note: brief(matchCount(page, value)) }))
  const names = page.roots.map(projectName)
  const isAmbiguous = new Set(names).size < names.length
  return (
    <search class="filters">
      <SearchBox query={query} refine={refine} />
      {from !== undefined && to !== undefined && (
        <button
          type="button"
          class="chip"
          title="Show all times"
          onClick={() => refine({ from: undefined, to: undefined })}
        >
          {period(from, to)} ×
        </button>
      )}
      <select
        aria-label="Project"
        value={query.root ?? ''}
        onChange={(event) => refine({ root: event.currentTarget.value })}
      >
        <option value="">All projects</option>
        {page.roots.map((root, at) => (
          <option key={root} value={root}>
            {isAmbiguous ? printable(root) : names[at]}
          </option>
        ))}
      </select>
      <Choice label="Verdict" options={verdicts} chosen={query.verdict} onChoose={(verdict) => refine({ verdict })} />
    </search>
  )
}

function SearchBox({ query, refine }: Refinable): VNode {
  const input = useRef<HTMLInputElement>(null)
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.target === input.current) return
      event.preventDefault()
      input.current?.focus()
    }
    document.addEventListener('keydown', focusOnSlash)
    return () => document.removeEventListener('keydown', focusOnSlash)
  }, [])

  function enterList(event: KeyboardEvent): void {
    if (event.key !== 'ArrowDown') return
    event.preventDefault()
    document.querySelector<HTMLElement>('.row')?.focus()
  }

  return (
    <label class="search">
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d="M10.5 10.5 14 14M12 7A5 5 0 1 1 2 7a5 5 0 0 1 10 0" />
      </svg>
      <input
        ref={input}
        type="search"
        aria-label="Search decisions"
        placeholder="Search commands, paths and reasons"
        autocomplete="off"
        spellcheck={false}
        maxLength={MAX_SEARCH_CHARS}
        value={query.text ?? ''}
        onInput={(event) => refine({ text: event.currentTarget.value })}
        onKeyDown={enterList}
      />
      <kbd>/</kbd>
    </label>
  )
}
