import { BUILD } from '../core/build.ts'
import type { Conversation } from '../core/events.ts'
import { messageOf } from '../core/text.ts'
import type { Feature, FeatureStatus, Runtime } from '../runtime/feature.ts'

export interface DaemonStatus {
  daemon: {
    pid: number
    version: string
    uptime_s: number
    memory_mb: number
    socket: string
    journal_problem?: string
  }
  windows: (Conversation & { session_usd: number; listening: boolean })[]
  features: Record<string, FeatureStatus>
}

export async function statusOf(
  runtime: Runtime,
  features: readonly Feature[],
  journalProblem?: string,
): Promise<DaemonStatus> {
  return {
    daemon: {
      pid: process.pid,
      version: BUILD.version,
      uptime_s: Math.round(process.uptime()),
      memory_mb: Math.round(process.memoryUsage.rss() / 2 ** 20),
      socket: runtime.locations.socket,
      journal_problem: journalProblem,
    },
    windows: runtime.conversations.all().map(({ id, host, root, canAsk, pid, usd, listening }) => {
      return { id, host, root, canAsk, pid, session_usd: usd, listening }
    }),
    features: await statusesOf(features),
  }
}

export async function statusesOf(features: readonly Feature[]): Promise<DaemonStatus['features']> {
  const reports = features
    .filter(({ status }) => status)
    .map(async (feature) => [feature.name, await featureStatus(feature)])
  return Object.fromEntries(await Promise.all(reports))
}

/** One broken feature must not hide the state of the rest. */
async function featureStatus(feature: Feature): Promise<FeatureStatus | undefined> {
  try {
    return await feature.status?.()
  } catch (error) {
    const problem = `${feature.name} can't report: ${messageOf(error)}`
    return {
      summary: problem,
      problems: [{ problem, fix: 'Run `gaffer daemon stop`; the next event starts it afresh.' }],
    }
  }
}
