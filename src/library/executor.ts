import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import type { AgentEvent, ToolCall, ToolResult } from '../core/events.ts'
import type { EventInput, EventName, FileInfo } from '../hooks/events.ts'
import { type Execution, HookExecutor as Executor, type Raised } from '../hooks/executor.ts'
import { commandOf, raise, type Subject } from '../hooks/raise.ts'
import { assertEvent, type HookRegistry } from '../hooks/registry.ts'
import { analyse } from '../shell/analyse.ts'

type Edit = Exclude<FileInfo['operation'], 'read'>

/**
 * Runs a registry's handlers, with no daemon. Each shortcut raises what the like happening in a host would:
 * `preCommand` raises both `PreToolUse` and `PreCommand`.
 *
 * @example
 * const { success, reason } = await new HookExecutor(registry).preEdit('src/app.ts', 'modify')
 */
export class HookExecutor extends Executor {
  readonly #cwd: string
  #prompt = ''

  /** A command's relative paths start from `cwd`. */
  constructor(registry: HookRegistry, { cwd = process.cwd() }: { cwd?: string } = {}) {
    super(registry)
    this.#cwd = cwd
  }

  /** Raises this one event. After a rewrite, the other handlers run again on the new arguments. */
  override async execute<E extends EventName>(event: E, input = {} as EventInput<E>): Promise<Execution> {
    assertEvent(event)
    const { tool, file, cwd } = input as Partial<EventInput<'PreEdit'>>
    if (!tool || 'result' in input) return super.execute(event, input)
    const reraise = (rewritten: ToolCall['input']): Raised => {
      const call = { ...tool, input: rewritten }
      return { [event]: { ...input, tool: call, ...this.#subjectOf(call, file?.operation, cwd) } }
    }
    return this.run({ [event]: input }, { reraise })
  }

  preToolUse(name: string, input: ToolCall['input'] = {}): Promise<Execution> {
    return this.#before(name, input)
  }

  postToolUse(name: string, input: ToolCall['input'] = {}, result?: Partial<ToolResult>): Promise<Execution> {
    return this.#after(name, input, result)
  }

  preEdit(path: string, operation: Edit = 'modify'): Promise<Execution> {
    return this.#before(toolFor(operation), { file_path: path }, operation)
  }

  postEdit(path: string, operation: Edit = 'modify'): Promise<Execution> {
    return this.#after(toolFor(operation), { file_path: path }, {}, operation)
  }

  preRead(path: string): Promise<Execution> {
    return this.#before('Read', { file_path: path })
  }

  postRead(path: string): Promise<Execution> {
    return this.#after('Read', { file_path: path })
  }

  /** Parses the command for its effects, and never runs it. */
  preCommand(command: string): Promise<Execution> {
    return this.#before('Bash', { command })
  }

  postCommand(command: string, result?: Partial<ToolResult>): Promise<Execution> {
    return this.#after('Bash', { command }, result)
  }

  /** Later events give this prompt as their `task`. */
  preTask(prompt: string): Promise<Execution> {
    this.#prompt = prompt
    return this.run(this.#raise({ name: 'UserPromptSubmit', cwd: this.#cwd, prompt, typed: true }))
  }

  postTask(message: string): Promise<Execution> {
    return this.run(this.#raise({ name: 'Stop', cwd: this.#cwd, message, backgroundTasks: 0 }))
  }

  /** `resume` raises `SessionRestore` too. */
  sessionStart(source = 'startup'): Promise<Execution> {
    return this.run(this.#raise({ name: 'SessionStart', cwd: this.#cwd, source }))
  }

  sessionEnd(reason = 'other'): Promise<Execution> {
    return this.run(this.#raise({ name: 'SessionEnd', cwd: this.#cwd, reason }))
  }

  #before(name: string, first: ToolCall['input'], operation?: Edit): Promise<Execution> {
    const id = randomUUID()
    const reraise = (input: ToolCall['input']): Raised => {
      const tool = { id, name, input }
      return this.#raise({ name: 'PreToolUse', cwd: this.#cwd, tool }, this.#subjectOf(tool, operation))
    }
    return this.run(reraise(first), { reraise })
  }

  #after(name: string, input: ToolCall['input'], given?: Partial<ToolResult>, operation?: Edit): Promise<Execution> {
    const tool = { id: randomUUID(), name, input }
    const result = { ok: true, output: '', ...given }
    const event = { name: result.ok ? 'PostToolUse' : 'PostToolUseFailure', cwd: this.#cwd, tool, result } as const
    return this.run(this.#raise(event, this.#subjectOf(tool, operation)))
  }

  #raise(event: AgentEvent, subject?: Subject): Raised {
    return raise(event, { root: this.#cwd, prompt: this.#prompt, subject })
  }

  #subjectOf({ name, input }: ToolCall, operation?: FileInfo['operation'], cwd = this.#cwd): Subject | undefined {
    if (operation) return { file: { path: String(input.file_path ?? input.notebook_path), operation } }
    if (name !== 'Bash') return undefined
    const text = String(input.command)
    return { command: commandOf(text, analyse(text, { cwd, home: homedir() }).parts) }
  }
}

const toolFor = (operation: Edit): string => (operation === 'create' ? 'Write' : 'Edit')
