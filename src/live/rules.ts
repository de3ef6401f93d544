import type { WhenRule } from '../config/sections/when.ts'
import type { ToolCall } from '../core/events.ts'
import type { Question } from '../core/judge.ts'
import { oneLine } from '../core/text.ts'
import { type HookContext, HookPriority, type HookResult } from '../hooks/events.ts'
import type { Batch, Registration } from '../hooks/registry.ts'
import { stripComments } from '../shell/comments.ts'
import type { Outlets } from './project-hooks.ts'

export interface RuleOutlets extends Pick<Outlets, 'registry' | 'judge' | 'tell' | 'onTrouble'> {
  /** The prompt that began a conversation's turn. */
  promptOf(conversation: string): string | undefined
}

/** After users' hooks, whose refusal saves the call, and before Jev's own look at a command. */
const PRIORITY = HookPriority.Normal - 0.5
const NAME_WIDTH = 80
const SHOWN_AS_THEY_ARE = ['result', 'source', 'reason', 'agent', 'choice', 'pattern', 'patterns', 'payload']

/** One project's `[[when]]` rules, as handlers in a registry. Those that one happening raises share a call to Jev. */
export class EnglishRules {
  /** Why Jev gave no answer, until it gives one. */
  trouble?: string
  readonly #outlets: RuleOutlets
  readonly #rules = new Map<string, WhenRule>()

  constructor(root: string, rules: readonly WhenRule[], outlets: RuleOutlets) {
    this.#outlets = outlets
    for (const rule of rules) {
      const options = { name: `Rule "${oneLine(rule.if, NAME_WIDTH)}"`, root, tools: rule.tools }
      this.#rules.set(outlets.registry.registerBatched(rule.on, this.#batch, PRIORITY, options), rule)
    }
  }

  list(): { rule: WhenRule; registration: Registration }[] {
    return this.#outlets.registry.list().flatMap((registration) => {
      const rule = this.#rules.get(registration.id)
      return rule ? [{ rule, registration }] : []
    })
  }

  close(): void {
    for (const id of this.#rules.keys()) this.#outlets.registry.unregister(id)
  }

  readonly #batch: Batch = (calls) => {
    const cases = calls.map(({ registration, context }, at) => {
      const rule = this.#rules.get(registration.id) as WhenRule
      // A turn is held once at most: a rule that the agent can't satisfy must not spend the user's quota.
      const isMoot = rule.then === 'keep working' && 'continued' in context && context.continued === true
      return { key: `rule_${at + 1}`, name: registration.name, rule, context, isMoot }
    })
    const open = cases.filter(({ isMoot }) => !isMoot)
    const questions = Object.fromEntries(open.map(({ key, rule }) => [key, questionOf(rule)]))
    const chances = open[0] && this.#ask(open[0].context, questions)

    return cases.map(async ({ key, name, rule, context, isMoot }) => {
      const chance = isMoot ? 0 : (await chances)?.[key]
      if (chance === undefined) return unanswered(rule, this.trouble)
      if (chance < rule.threshold) return undefined
      const reason = `${rule.message ?? 'It applies here.'} Jev is ${Math.round(chance * 100)}% sure.`
      if (rule.then !== 'tell me') return resultOf(rule, reason)
      this.#outlets.tell(`${name}: ${reason}`, context.conversation?.id)
      return undefined
    })
  }

  async #ask(context: HookContext, questions: Record<string, Question>): Promise<Record<string, number> | undefined> {
    const conversation = context.conversation?.id
    const state = stateOf(context, conversation && this.#outlets.promptOf(conversation))
    const ruling = await this.#outlets.judge.ask({ purpose: 'rules', state, questions, conversation })
    this.trouble = ruling.ok ? undefined : ruling.why
    if (ruling.ok) return ruling.answers as Record<string, number>
    this.#outlets.onTrouble()
    return undefined
  }
}

function questionOf(rule: WhenRule): Question {
  return {
    type: 'noul',
    instructions: `The state is one event in a coding agent's work. Is this true of it? ${rule.if}`,
  }
}

/** Only a rule that could have stopped something counts as a failed hook, which takes any allow with it. */
function unanswered({ then }: WhenRule, why: string | undefined): undefined {
  if (then === 'ask' || then === 'deny') throw new Error(`Jev could not be asked, because ${why}`)
  return undefined
}

function resultOf({ then, message }: WhenRule, reason: string): HookResult {
  if (then === 'add context') return { context: message }
  return { verdict: then === 'deny' ? 'deny' : 'ask', reason }
}

/** What Jev is shown. Nothing is cut, since a rule must not be passed on half of a call. */
function stateOf(context: HookContext, prompt: string | undefined): unknown {
  const request = 'task' in context ? context.task.prompt : prompt
  return {
    event: context.event,
    folder: context.cwd,
    user_request: request || undefined,
    ...('tool' in context && callOf(context.tool)),
    closing_message: 'message' in context ? context.message : undefined,
    ...Object.fromEntries(Object.entries(context).filter(([field]) => SHOWN_AS_THEY_ARE.includes(field))),
  }
}

/** A command goes without the agent's comments and description, which could plead for it. */
function callOf({ name, input }: ToolCall): object {
  return name === 'Bash'
    ? { tool: name, command: stripComments(String(input.command)) }
    : { tool: name, arguments: input }
}
