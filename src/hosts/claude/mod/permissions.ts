import type { EngineState } from 'claude-code'
import { remember } from '../../../core/bounded.ts'
import { type AgentEvent, type HostRule, type Mode, toMode } from '../../../core/events.ts'

const MAX_AGENTS = 200
/** The client's own agents that have no mode of their own. */
const INHERITING_AGENTS = ['general-purpose', 'Explore', 'Plan', 'fork']
/** The client lets no subagent leave the first, and we allow nothing under the others. */
const OVERRIDING_MODES: (Mode | undefined)[] = ['bypassPermissions', 'plan', 'dontAsk']

/** The user's permission mode and rules, which the client announces as they change. */
export class Permissions {
  #mode?: Mode
  #hostRules?: HostRule[]
  #directories?: string[]
  readonly #agentModes = new Map<string, Mode | 'inherited'>()

  /** What was learned of a subagent's mode may have been the user's, and so is out of date. */
  setMode(mode: string | undefined): void {
    this.#mode = toMode(mode)
    for (const [agentId, own] of this.#agentModes) if (own !== 'inherited') this.#agentModes.delete(agentId)
  }

  setRules(state: EngineState['rules']): void {
    this.#hostRules = state?.rules.flatMap(({ behavior, rule }) => (behavior === 'allow' ? [] : [{ behavior, rule }]))
    this.#directories = state?.directories.map(({ path }) => path)
  }

  noteBuiltInAgent(agentId: string | undefined, type: string): void {
    if (agentId && INHERITING_AGENTS.includes(type)) remember(this.#agentModes, agentId, 'inherited', MAX_AGENTS)
  }

  /** Any other subagent may have a mode of its own, which is unknown until its first call has ended. */
  learnFrom({ agentId, mode }: AgentEvent): void {
    if (!agentId || !mode || this.#agentModes.get(agentId) === 'inherited') return
    remember(this.#agentModes, agentId, mode, MAX_AGENTS)
  }

  /** While the user's rules are unknown so is the mode, as far as the guard is told, and it allows nothing. */
  of(agentId: string | undefined): Pick<AgentEvent<'PreToolUse'>, 'mode' | 'hostRules' | 'directories'> {
    const own = agentId && !OVERRIDING_MODES.includes(this.#mode) ? this.#agentModes.get(agentId) : 'inherited'
    const mode = own === 'inherited' ? this.#mode : own
    const isKnown = this.#hostRules !== undefined || mode === 'bypassPermissions'
    return { mode: isKnown ? mode : undefined, hostRules: this.#hostRules, directories: this.#directories }
  }
}
