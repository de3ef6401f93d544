import type { ComponentChildren, VNode } from 'preact'
import { printable } from '../../core/text.ts'

/** A colour, by what it means. */
export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'plain'

type Parent<Props = unknown> = Props & { children?: ComponentChildren }

export function Card({ title, aside, children }: Parent<{ title: string; aside?: ComponentChildren }>): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <div class="aside">{aside}</div>}
      </header>
      {children}
    </section>
  )
}

export function Heading({ title, children }: Parent<{ title: string }>): VNode {
  return (
    <div class="heading">
      <h1>{title}</h1>
      {children}
    </div>
  )
}

export function Stats({ children }: Parent): VNode {
  return <dl class="stats">{children}</dl>
}

export function Stat({ label, value, children }: Parent<{ label: string; value: string }>): VNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd class="value">{value}</dd>
      <dd class="note">{children}</dd>
    </div>
  )
}

export function Badge({ tone, children }: Parent<{ tone: Tone }>): VNode {
  return <span class={`badge ${tone}`}>{children}</span>
}

export function Meter({ share, tone = 'busy' }: { share: number; tone?: Tone }): VNode {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: `${Math.min(1, share || 0) * 100}%` }} />
    </span>
  )
}

export function Empty({ title, children }: Parent<{ title: string }>): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  )
}

/** A card with nothing to show, which says why. */
export function Blank(props: Parent<{ title: string }>): VNode {
  return (
    <div class="card">
      <Empty {...props} />
    </div>
  )
}

/** A sentence of Gaffer's, in which backticks set off code. */
export function Prose({ text }: { text: string }): VNode {
  const pieces = printable(text).split(/`([^`]+)`/)
  return <>{pieces.map((piece, at) => (at % 2 === 1 ? <code key={at}>{piece}</code> : piece))}</>
}

export function Notice({ text }: { text: string }): VNode {
  return (
    <p class="notice warn" role="alert">
      <Prose text={text} />
    </p>
  )
}

interface ChoiceProps<T> {
  label: string
  options: { value: T; label: string; note?: string }[]
  chosen: T
  onChoose(value: T): void
}

export function Choice<T>({ label, options, chosen, onChoose }: ChoiceProps<T>): VNode {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map(({ value, label, note }) => (
        <button type="button" key={label} aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          {label} {note && <small>{note}</small>}
        </button>
      ))}
    </fieldset>
  )
}

export interface Column<Row> {
  title: string
  cell(row: Row): ComponentChildren
  /** `wide` takes the room that is left, a `name` is cut short, and `minor` is left out on a narrow screen. */
  kind?: 'wide' | 'name' | 'number' | 'minor'
}

/** `empty` stands in for a table with no rows. */
export function Table<Row>({
  rows,
  columns,
  empty,
}: {
  rows: readonly Row[]
  columns: Column<Row>[]
  empty: string
}): VNode {
  if (rows.length === 0) return <p class="none">{empty}</p>
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ title, kind }) => (
            <th key={title} class={kind}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, at) => (
          <tr key={at}>
            {columns.map(({ title, kind, cell }) => (
              <td key={title} class={kind}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
