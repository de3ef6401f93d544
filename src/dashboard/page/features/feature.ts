import type { DaemonStatus } from '../../../daemon/status.ts'
import type { FeatureStatus } from '../../../runtime/feature.ts'

export interface FeatureProps {
  /** The feature's own part of the status. */
  report: FeatureStatus
  status: DaemonStatus
}

/** A feature that can't report gives its problem and no details, and then has nothing to show. */
export function reportOf(status: DaemonStatus | undefined, name: string): FeatureStatus | undefined {
  const report = status?.features[name]
  return Object.keys(report ?? {}).some((key) => key !== 'summary' && key !== 'problems') ? report : undefined
}
