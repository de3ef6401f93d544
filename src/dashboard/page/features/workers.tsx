import type { VNode } from 'preact'
import { printable } from '../../../core/text.ts'
import type { WorkerStatus, WorkersStatus } from '../../../workers/status.ts'
import { projectName, since } from '../format.ts'
import { Badge, Blank, Card, Prose, type Tone } from '../parts.tsx'
import type { FeatureProps } from './feature.ts'

const TONES: Record<WorkerStatus['state'], Tone> = {
  ok: 'good',
  findings: 'warn',
  failed: 'bad',
  partial: 'busy',
  empty: 'plain',
  'not run': 'plain',
}

export function WorkersView({ report }: FeatureProps): VNode {
  const { projects } = report as WorkersStatus
  if (projects.length === 0) {
    return (
      <Blank title="No project is open">
        Workers check each project that has a window open. For any other, run <code>gaffer workers list</code> in its
        folder.
      </Blank>
    )
  }
  return (
    <>
      {projects.map(({ root, workers }) => (
        <Card key={root} title={projectName(root)} aside={printable(root)}>
          {workers.map((worker) => (
            <Worker key={worker.name} {...worker} />
          ))}
        </Card>
      ))}
    </>
  )
}

function Worker({ name, enabled, state, summary, at, findings }: WorkerStatus): VNode {
  const line = (
    <>
      <strong>{name}</strong>
      <Badge tone={enabled ? TONES[state] : 'plain'}>{enabled ? state : 'off'}</Badge>
      <span class="wide">
        <Prose text={summary} />
      </span>
      <span class="minor number">{at !== undefined && `${since(at)} ago`}</span>
    </>
  )
  if (findings.length === 0) return <div class="worker">{line}</div>
  return (
    <details>
      <summary class="worker">{line}</summary>
      <ul class="findings">
        {findings.map(({ file, line, message }, index) => (
          <li key={index}>
            <samp>{printable(line === undefined ? file : `${file}:${line}`)}</samp>
            <span>
              <Prose text={message} />
            </span>
          </li>
        ))}
      </ul>
    </details>
  )
}
