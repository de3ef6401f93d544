import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { GUARDED_TOOLS } from '../guard/judge.ts'
import { maskDeep } from '../secrets/mask.ts'
import { answerIn, PastConversation } from './conversation.ts'
import { findTranscripts } from './files.ts'
import { Hindsight } from './hindsight.ts'
import { LineReader } from './lines.ts'
import { Recent } from './recent.ts'
import { parseLine, type TranscriptRecord } from './records.ts'
import type { ReplayReport } from './report.ts'
import { Tally } from './tally.ts'

export interface ReplayOptions {
  locations: Locations
  /** The most rows in each list. */
  limit: number
  onProgress(bytesRead: number, bytes: number): void
}

const MAX_CONVERSATIONS = 100
/** A resumed or forked conversation repeats its past, in a file of the same project and so not far off. */
const MAX_REMEMBERED_CALLS = 50_000

/** What the guard would have made of the calls in some transcripts. Nothing is run, sent or stored. */
export async function replay(paths: readonly string[], options: ReplayOptions): Promise<ReplayReport> {
  const { locations, limit, onProgress } = options
  const { files, unreadable } = findTranscripts(paths)
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0)
  const reader = new LineReader((bytesRead) => onProgress(bytesRead, bytes))
  const player = new Player(new Hindsight(locations))
  let filesRead = 0
  let damaged = 0

  for (const { path } of files) {
    try {
      for (const line of reader.read(path)) {
        const record = parseLine(line)
        if (record === 'damaged') damaged++
        else if (record !== 'idle') await player.play(record, path)
      }
      filesRead++
    } catch (error) {
      unreadable.push({ path, why: messageOf(error) })
    }
  }

  const { tally, hindsight } = player
  const stops = tally.stops.all().sort((a, b) => Number(b.verdict === 'deny') - Number(a.verdict === 'deny'))
  return maskDeep({
    judged_by: "today's disk",
    files: filesRead,
    bytes: reader.bytesRead,
    damaged_lines: damaged,
    oversized_lines: reader.oversized,
    unreadable,
    missing_projects: hindsight.missing.size,
    config_problems: [...hindsight.problems],
    commands: tally.commands,
    file_calls: tally.fileCalls,
    prompts: tally.prompts,
    allowed: tally.allowed.all().slice(0, limit),
    stopped: stops.slice(0, limit),
    left: tally.leftovers.commonest(limit),
    rules: await tally.leftovers.suggest(hindsight, limit),
  })
}

/** Follows conversations record by record, and has each call judged once. */
class Player {
  readonly tally = new Tally()
  readonly hindsight: Hindsight
  readonly #conversations = new Recent<PastConversation>(MAX_CONVERSATIONS)
  readonly #calls = new Recent<'made' | 'answered'>(MAX_REMEMBERED_CALLS)

  constructor(hindsight: Hindsight) {
    this.hindsight = hindsight
  }

  async play(record: TranscriptRecord, path: string): Promise<void> {
    const id = record.sessionId ?? path
    const conversation = this.#conversations.get(id) ?? this.#conversations.set(id, new PastConversation())
    conversation.note(record)

    for (const call of conversation.callsIn(record)) {
      if (!GUARDED_TOOLS.includes(call.tool.name) || this.#calls.get(call.tool.id)) continue
      this.#calls.set(call.tool.id, 'made')
      this.tally.add(call, this.hindsight.masked(call, await this.hindsight.judge(call)))
    }

    const answer = answerIn(record)
    if (answer && this.#calls.get(answer.id) === 'made') {
      this.#calls.set(answer.id, 'answered')
      this.tally.noteAnswer(answer)
    }
  }
}
