import type { AgentEvent } from '../core/events.ts'
import { judgeCall } from '../guard/judge.ts'
import type { Judgement, Situation } from '../guard/judgement.ts'
import { findSetup } from '../guard/setup.ts'
import { nodeFacts } from '../system/facts.ts'
import { realFolder } from '../system/files.ts'
import { packageRoot } from '../system/installation.ts'

const installation = packageRoot()

/** The guard's judgement of a host's call, by this machine's disk. */
export async function judgeEvent(
  { tool, cwd, mode, hostRules, directories }: AgentEvent<'PreToolUse'>,
  { root, locations, ...rest }: Pick<Situation, 'root' | 'locations' | 'rules' | 'created'>,
): Promise<Judgement> {
  const place = { cwd, root: realFolder(root), ...(await findSetup(locations, installation, nodeFacts)) }
  return judgeCall(tool, { ...place, ...rest, mode, hostRules, directories }, nodeFacts)
}
