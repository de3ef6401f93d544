import { randomUUID } from 'node:crypto'

/** A conversation that speaks the daemon's wire itself, for tests that need no real client. */
export class WireWindow {
  conversation
  mode
  #scratch

  constructor(scratch, { mode = 'acceptEdits', ...conversation } = {}) {
    this.#scratch = scratch
    this.mode = mode
    this.conversation = { id: randomUUID(), host: 'claude', root: scratch.project, canAsk: true, ...conversation }
  }

  /** Sends an event and resolves with the reply. */
  decide(event, options = {}) {
    return this.#scratch.call(
      'events',
      { conversation: this.conversation, decide: { event: this.#whole(event) } },
      options,
    )
  }

  /** Sends events that nobody waits for. A later `decide` comes after their handlers. */
  observe(...events) {
    const reports = events.map((event, seq) => ({ seq, at: Date.now(), event: this.#whole(event) }))
    return this.#scratch.call('events', { conversation: this.conversation, reports })
  }

  prompt(prompt) {
    return this.observe({ name: 'UserPromptSubmit', prompt, typed: true })
  }

  /** Asks about a tool call. The reply carries `tool`, to ask again after a hold or to `finish` the call. */
  async before(name, input, id = randomUUID()) {
    const tool = { id, name, input }
    return { ...(await this.decide({ name: 'PreToolUse', tool })), tool }
  }

  /** Asks about a command, and runs nothing. */
  command(command, id = randomUUID()) {
    return this.before('Bash', { command }, id)
  }

  finish({ tool }, result = {}) {
    const name = result.ok === false ? 'PostToolUseFailure' : 'PostToolUse'
    return this.observe({ name, tool, result: { ok: true, output: '', ...result } })
  }

  stop(message, details = {}) {
    return this.decide({ name: 'Stop', message, backgroundTasks: 0, ...details })
  }

  end() {
    return this.observe({ name: 'SessionEnd', reason: 'other' })
  }

  /** With no stamp it is answered at once, with the snapshot and any notices. */
  watch(stamp = undefined, options = {}) {
    return this.#scratch.call('watch', { conversation: this.conversation, stamp }, options)
  }

  #whole(event) {
    return { cwd: this.conversation.root, mode: this.mode, ...event }
  }
}
