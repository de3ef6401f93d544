import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { DecisionPage } from '../../api.ts'
import { count } from '../format.ts'
import { useLive, useWindow } from '../live.ts'
import { Blank, Empty, Notice } from '../parts.tsx'
import { Explanation } from './explanation.tsx'
import { Filters, matchCount, type Refinable } from './filters.tsx'
import { Rows } from './rows.tsx'

const isWideNow = (): boolean => matchMedia('(min-width: 1000px)').matches

/** The list of decisions. The chosen one is explained beside it, or beneath its row on a narrow screen. */
export function Journal({ query, refine }: Refinable): VNode | null {
  const { data: page, error } = useLive<DecisionPage>('decisions', query)
  const isWide = useWindow('resize', isWideNow)
  const [chosenId, choose] = useState<string>()
  const newest = page?.decisions[0]
  const chosen = page?.decisions.find(({ id }) => id === chosenId) ?? (isWide ? newest : undefined)
  // What is explained unasked becomes the choice, so that it stays put while new decisions arrive.
  useLayoutEffect(() => choose(chosen?.id), [chosen?.id])

  if (error) return <Notice text={`The journal can't be read: ${error}`} />
  if (!page) return null
  if (page.total === 0) {
    return (
      <Blank title="No decisions yet">
        Start an agent with <code>gaffer claude</code>, or run <code>gaffer install</code> once. Each command it tries
        appears here, with the reason for its verdict.
      </Blank>
    )
  }

  const explanation = chosen && <Explanation decision={chosen} />
  return (
    <section class="card journal" aria-label="Journal">
      <Filters page={page} query={query} refine={refine} />
      <div class="split">
        <div>
          <Rows
            decisions={page.decisions}
            words={query.text?.match(/\S+/g) ?? []}
            chosen={chosen?.id}
            onChoose={(decision) => choose(isWide || decision !== chosen ? decision.id : undefined)}
            beneath={isWide ? undefined : explanation}
          />
          {newest ? (
            <Pager page={page} query={query} refine={refine} />
          ) : (
            <Empty title="Nothing matches">Try fewer words, or another verdict, project or time.</Empty>
          )}
        </div>
        {isWide && chosen && <div class="side">{explanation}</div>}
      </div>
    </section>
  )
}

function Pager({ page, query, refine }: Refinable & { page: DecisionPage }): VNode {
  const [trail, setTrail] = useState<(number | undefined)[]>([])
  const { decisions, newer } = page
  const matches = matchCount(page, query.verdict)
  const turn = (before: number | undefined, nextTrail: typeof trail): void => {
    setTrail(nextTrail)
    refine({ before })
    document.querySelector('.journal')?.scrollIntoView()
  }
  return (
    <footer class="pager">
      <span>
        {count(newer + 1)}–{count(newer + decisions.length)} of {count(matches)}
      </span>
      <button
        type="button"
        disabled={query.before === undefined}
        onClick={() => turn(trail.at(-1), trail.slice(0, -1))}
      >
        Newer
      </button>
      <button
        type="button"
        disabled={newer + decisions.length >= matches}
        onClick={() => turn(decisions.at(-1)?.seq, [...trail, query.before])}
      >
        Older
      </button>
    </footer>
  )
}
