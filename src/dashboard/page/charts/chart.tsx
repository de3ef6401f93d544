import type { TargetedPointerEvent, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { DAY, MINUTE } from '../../../core/units.ts'
import { clock, day, NOTHING, period } from '../format.ts'
import { Card } from '../parts.tsx'
import { Marks, type Series } from './marks.tsx'
import type { Scale } from './scales.ts'

interface ChartProps {
  title: string
  /** When each step begins. They are evenly spaced. */
  times: number[]
  series: Series[]
  scale: Scale
  format(value: number): string
  /** Shown over a chart that has no values. */
  empty: string
  nameStep?(from: number, to: number): string
  onPick?(from: number, to: number): void
}

const LABEL_EVERY_MINUTES = [1, 15, 6 * 60, 2 * 24 * 60, 7 * 24 * 60]
const MAX_LABELS = 6

const share = (fraction: number): string => `${fraction * 100}%`

/** A chart over time. The pointer or the arrow keys read one step of it. */
export function Chart({ title, times, series, scale, format, empty, nameStep = period, onPick }: ChartProps): VNode {
  const [cursor, setCursor] = useState<number>()
  const [start = 0, second = 0] = times
  const stepMs = second - start
  const last = times.length - 1
  const bounds = (step: number): [number, number] => [start + step * stepMs, start + (step + 1) * stepMs]
  const reading = ({ values }: Series, step: number): string =>
    values[step] === undefined ? NOTHING : format(values[step])
  const spoken = (step: number): string =>
    [nameStep(...bounds(step)), ...series.map((one) => `${one.label} ${reading(one, step)}`)].join(', ')
  const moveTo = (step: number): void => setCursor(Math.min(last, Math.max(0, step)))
  const pick = (): void => (cursor === undefined ? undefined : onPick?.(...bounds(cursor)))

  function follow({ clientX, currentTarget }: TargetedPointerEvent<HTMLElement>): void {
    const { left, width } = currentTarget.getBoundingClientRect()
    moveTo(Math.floor(((clientX - left) / width) * times.length))
  }

  function press(event: KeyboardEvent): void {
    const from = cursor ?? last
    const target = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: last }[event.key]
    if (event.key === 'Enter') pick()
    if (target === undefined) return
    event.preventDefault()
    moveTo(target)
  }

  return (
    <Card
      title={title}
      aside={series.map(({ label, tone }) => (
        <span key={label} class={`key ${tone}`}>
          {label}
        </span>
      ))}
    >
      <div
        class={onPick ? 'plot pickable' : 'plot'}
        role="slider"
        tabIndex={0}
        aria-label={title}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={cursor ?? last}
        aria-valuetext={spoken(cursor ?? last)}
        onPointerMove={follow}
        onPointerDown={follow}
        onPointerLeave={() => setCursor(undefined)}
        onFocus={() => setCursor((step) => step ?? last)}
        onBlur={() => setCursor(undefined)}
        onKeyDown={press}
        onClick={pick}
      >
        {scale.ticks.map((tick) => (
          <div key={tick} class="rule" style={{ bottom: share(scale.place(tick)) }}>
            <span>{format(tick)}</span>
          </div>
        ))}
        <TimeLabels start={start} spanMs={times.length * stepMs} />
        <Marks series={series} scale={scale} steps={times.length} />
        {!series.some(({ values }) => values.some(Boolean)) && <p class="blank">{empty}</p>}
        {cursor !== undefined && (
          <div class="cursor" style={{ left: share(cursor / times.length), width: share(1 / times.length) }}>
            <div class={cursor > last / 2 ? 'tip before' : 'tip'}>
              <strong>{nameStep(...bounds(cursor))}</strong>
              {series.map((one) => (
                <span key={one.label} class={`key ${one.tone}`}>
                  {one.label} <b>{reading(one, cursor)}</b>
                </span>
              ))}
            </div>
          </div>
        )}
      </div>
    </Card>
  )
}

/** A few labels, at round times of the local clock. */
function TimeLabels({ start, spanMs }: { start: number; spanMs: number }): VNode {
  const every = MINUTE * (LABEL_EVERY_MINUTES.find((minutes) => spanMs / (minutes * MINUTE) < MAX_LABELS) ?? 1)
  const past = (start - new Date(start).getTimezoneOffset() * MINUTE) % every
  const offsets = Array.from({ length: MAX_LABELS }, (_, at) => (at + 1) * every - past).filter((ms) => ms < spanMs)
  return (
    <>
      {offsets.map((ms) => (
        <span key={ms} class="time" style={{ left: share(ms / spanMs) }}>
          {every < DAY ? clock(start + ms) : day(start + ms)}
        </span>
      ))}
    </>
  )
}
