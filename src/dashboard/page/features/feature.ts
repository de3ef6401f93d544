import type { DaemonStatus } from '../../../daemon/status.ts'
import type { FeatureStatus } from '../../../runtime/feature.ts'

export interface FeatureProps {
  /** The feature's own part of the status. */
  report: FeatureStatus
  status: DaemonStatus
}
