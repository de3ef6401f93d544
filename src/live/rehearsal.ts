import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { AgentEvent, Conversation } from '../core/events.ts'
import type { Judge } from '../core/judge.ts'
import { judgeCall } from '../guard/judge.ts'
import { type Execution, HookExecutor, type Raised } from '../hooks/executor.ts'
import { raise } from '../hooks/raise.ts'
import { HookRegistry } from '../hooks/registry.ts'
import { GUARD } from '../runtime/answers.ts'
import type { Runtime } from '../runtime/feature.ts'
import { registerGuard } from '../runtime/guard-handler.ts'
import { nodeFacts } from '../system/facts.ts'
import type { Plan } from './plan.ts'
import { ProjectHooks } from './project-hooks.ts'
import { EnglishRules } from './rules.ts'
import { hostEventOf, ownEventOf, type Sketch } from './samples.ts'

export interface Rehearsal extends Execution {
  /** The handlers that ran, in order. */
  ran: { name: string; event: string; ms: number }[]
  /** What they told the person, and what they printed. */
  told: string[]
  printed: string
}

const BACKGROUND_WAIT_MS = 10_000
/** What a handler prints comes by another pipe than its answer. */
const OUTPUT_WAIT_MS = 30
const MAX_PRINTED_CHARS = 32_000

/** Puts one event to the guard, the rules and a fresh copy of the hooks. Live hooks and the journal see none of it. */
export async function rehearse(runtime: Runtime, judge: Judge, plan: Plan, sketch: Sketch): Promise<Rehearsal> {
  const registry = new HookRegistry()
  const told: string[] = []
  let printed = ''
  const outlets = {
    registry,
    judge,
    tell: (text: string) => void told.push(text),
    promptOf: () => undefined,
    onTrouble: () => {},
    onOutput: (text: string) => {
      printed = (printed + text).slice(-MAX_PRINTED_CHARS)
    },
  }
  registerGuard(registry)
  const hooks = new ProjectHooks(plan, outlets)
  try {
    new EnglishRules(plan.root, runtime.settings.for(plan.root).config.when, outlets)
    await hooks.loaded
    const execution = await execute(runtime, registry, plan.root, sketch)
    await nextTurn()
    await hooks.idle(BACKGROUND_WAIT_MS)
    await sleep(OUTPUT_WAIT_MS)

    const ran = registry.statistics().filter(({ name, calls }) => calls > 0 && name !== GUARD)
    const errors = hooks.files.flatMap(({ name, failure, lastError }) => {
      const error = failure ?? lastError
      return error && !execution.errors.some((known) => known.error === error) ? [{ source: name, error }] : []
    })
    return {
      ...execution,
      errors: [...execution.errors, ...errors],
      ran: ran.map(({ name, event, totalMs }) => ({ name, event, ms: totalMs })),
      told,
      printed,
    }
  } finally {
    await hooks.retire(0)
  }
}

async function execute(runtime: Runtime, registry: HookRegistry, root: string, sketch: Sketch): Promise<Execution> {
  const executor = new HookExecutor(registry)
  const conversation: Conversation = { id: 'test', host: 'claude', root, canAsk: true }
  const own = ownEventOf(sketch)
  if (own) return executor.run({ [sketch.event]: { conversation, root, ...own } })

  const { locations, settings } = runtime
  const situation = { cwd: sketch.cwd, mode: sketch.mode, root, locations, rules: settings.for(root).rules }
  const judged = async (event: AgentEvent): Promise<Raised> => {
    const judgement = 'tool' in event ? await judgeCall(event.tool, situation, nodeFacts) : undefined
    return raise(event, { conversation, prompt: 'prompt' in event ? event.prompt : '', judgement })
  }
  const event = hostEventOf(sketch)
  if (event.name !== 'PreToolUse') return executor.run(await judged(event))
  return executor.run(await judged(event), { reraise: (input) => judged({ ...event, tool: { ...event.tool, input } }) })
}
