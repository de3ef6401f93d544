import type { VNode } from 'preact'
import type { Tone } from '../parts.tsx'
import type { Scale } from './scales.ts'

export interface Series {
  label: string
  tone: Tone
  /** Bars are stacked in the order of their series. */
  mark: 'bars' | 'line' | 'area'
  /** One for each step. A line breaks where there is none. */
  values: (number | undefined)[]
}

const BAR_GAP = 0.14
/** Half the width of the dash that a value standing alone is drawn as. */
const DASH = 0.5 - BAR_GAP

/** Draws in a box one unit wide for each step and one unit high, which the browser stretches to fit. */
export function Marks({ series, scale, steps }: { series: Series[]; scale: Scale; steps: number }): VNode {
  const height = (value: number): number => 1 - scale.place(value)
  const stacked = new Array<number>(steps).fill(0)

  function bars({ values }: Series): string {
    const boxes = values.map((value, step) => {
      if (!value) return ''
      const base = stacked[step] ?? 0
      stacked[step] = base + value
      return `M${step + BAR_GAP},${height(base)}V${height(base + value)}H${step + 1 - BAR_GAP}V${height(base)}z`
    })
    return boxes.join('')
  }

  function trace({ values }: Series, isFilled: boolean): string {
    const points = values.map((value, step) => {
      if (value === undefined) return ''
      const [x, y] = [step + 0.5, height(value)]
      const isAlone = values[step - 1] === undefined && values[step + 1] === undefined
      if (isAlone && !isFilled) return `M${x - DASH},${y}H${x + DASH}`
      const opening = isFilled ? `M${x},1V${y}` : `M${x},${y}`
      const closing = isFilled && values[step + 1] === undefined ? 'V1z' : ''
      return `${values[step - 1] === undefined ? opening : ''}L${x},${y}${closing}`
    })
    return points.join('')
  }

  return (
    <svg viewBox={`0 0 ${steps} 1`} preserveAspectRatio="none" aria-hidden="true">
      {series.map((one) => (
        <g key={one.label} class={one.tone}>
          {one.mark === 'area' && <path class="area" d={trace(one, true)} />}
          {one.mark === 'bars' ? <path class="bars" d={bars(one)} /> : <path class="line" d={trace(one, false)} />}
        </g>
      ))}
    </svg>
  )
}
