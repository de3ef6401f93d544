import type { Feature, Runtime } from '../runtime/feature.ts'

/** The one place where features are made and handed what they need of each other. */
export function createFeatures(_runtime: Runtime): Feature[] {
  return []
}
