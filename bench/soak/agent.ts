import { randomUUID } from 'node:crypto'
import { setImmediate as breathe } from 'node:timers/promises'
import { forward } from '../../src/hosts/claude/mod/host-events.ts'
import { Session } from '../../src/hosts/claude/mod/session.ts'
import { answerCall, judge } from '../../src/hosts/claude/mod/tool-calls.ts'
import { nodeClient } from './node-client.ts'
import { COMMANDS, FAILED_OUTPUT, PROMPT, SECRETS } from './world.ts'

const TURNS_A_CONVERSATION = [10, 60]
const CALLS_A_TURN = [5, 35]
const STOP_ATTEMPTS = 8
const NEVER = new AbortController().signal

/** One window: conversations of turns of tool calls, none of which is run. It notes in `tally` what it sees. */
export class SoakAgent {
  #scratch
  #dice
  #tally
  #client
  #session
  #base
  #wasHeld = false

  constructor(scratch, dice, tally) {
    this.#scratch = scratch
    this.#dice = dice
    this.#tally = tally
    this.#base = { cwd: scratch.project, mode: 'acceptEdits' }
    this.#client = nodeClient(scratch, {
      onHold: () => {
        this.#wasHeld = true
      },
      onShown: (text) => SECRETS.some((secret) => text.includes(secret)) && tally.fault('A secret was shown'),
    })
  }

  async work(isOver) {
    while (!isOver()) {
      this.#session = await Session.open(this.#client, randomUUID(), true)
      await this.#send({ name: 'SessionStart', source: 'startup' })
      for (let turns = this.#dice.between(TURNS_A_CONVERSATION); turns > 0 && !isOver(); turns--) await this.#turn()
      await this.#send({ name: 'SessionEnd', reason: 'other' })
      await this.#session.end(this.#client)
    }
    await this.#client.close()
  }

  async #turn() {
    await this.#send({ name: 'UserPromptSubmit', prompt: PROMPT, typed: true })
    for (let calls = this.#dice.between(CALLS_A_TURN); calls > 0; calls--) await this.#call()
    await this.#post()
    let blocks = 0
    while (blocks < STOP_ATTEMPTS) {
      const reply = await this.#send({
        name: 'Stop',
        message: `Done. ${PROMPT}`,
        backgroundTasks: 0,
        continued: blocks > 0,
      })
      if (reply?.verdict !== 'ask') break
      blocks++
    }
    this.#tally.mostStopBlocks = Math.max(this.#tally.mostStopBlocks, blocks)
  }

  async #call() {
    let draw = this.#dice.random()
    const kind = COMMANDS.find(({ share }) => {
      draw -= share
      return draw < 0
    })
    const { texts, right } = kind ?? COMMANDS[0]
    const isEdit = this.#dice.random() < 0.1
    const input = isEdit
      ? { file_path: `${this.#scratch.project}/src/${this.#session.conversation.id}.ts`, content: PROMPT }
      : { command: this.#dice.oneOf(texts) }
    const tool = { id: randomUUID(), name: isEdit ? 'Write' : 'Bash', input }
    const event = { ...this.#base, name: 'PreToolUse', tool, hostRules: [] }
    const answer = await this.#timed(async () =>
      answerCall(
        this.#client,
        this.#session,
        await judge(this.#client, this.#session, event),
        Promise.resolve({}),
        NEVER,
      ),
    )
    const verdict = ['deny', 'ask', 'allow'].find((name) => answer[name]) ?? 'pass'
    this.#tally.verdicts[verdict]++
    if (!isEdit && !right.includes(verdict)) this.#tally.fault(`${verdict} for ${input.command.slice(0, 24)}`)

    const ok = this.#dice.random() < 0.9
    const ran = {
      name: ok ? 'PostToolUse' : 'PostToolUseFailure',
      tool,
      result: { ok, output: ok ? 'fine' : FAILED_OUTPUT },
    }
    await this.#send(verdict === 'deny' || verdict === 'ask' ? { name: 'PermissionDenied', tool } : ran)
  }

  async #post() {
    const { link, conversation } = this.#session
    const id = randomUUID()
    const request = { operation: 'post_message', id, args: { channel: 'general', body: id } }
    const era = this.#tally.acknowledged
    const outcome = await link.call(this.#client, 'crew.tool', { conversation, request }, 80_000).catch(() => ({}))
    if (outcome.result) era.push(id)
  }

  #send(event) {
    return this.#timed(() => forward(this.#client, this.#session, { ...this.#base, ...event }))
  }

  /** Time in the waiting room is not counted against the deadline. */
  async #timed(work) {
    await breathe()
    this.#wasHeld = false
    const started = performance.now()
    const result = await work()
    if (!this.#wasHeld) this.#tally.longestMs = Math.max(this.#tally.longestMs, performance.now() - started)
    this.#tally.events++
    return result
  }
}
