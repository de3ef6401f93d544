import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runClaude } from './claude.ts'
import { bash } from './model.ts'

/**
 * Has the real client write a transcript, and makes further lines in the image of its own. Commands given to `call`
 * are only written down, never run.
 */
export async function learnTranscript(scratch) {
  await runClaude(scratch, { plugins: [], script: [bash('ls')] })
  const folder = join(scratch.home, '.claude/projects')
  const file = readdirSync(folder, { recursive: true }).find((path) => path.endsWith('.jsonl'))
  const records = readFileSync(join(folder, file), 'utf8').trim().split('\n').map(JSON.parse)
  const holding = (type) => records.find((record) => record.message?.content[0]?.type === type)
  const [prompt, use, result] = [records.find((r) => r.permissionMode), holding('tool_use'), holding('tool_result')]
  const line = (record, content, fields) =>
    `${JSON.stringify({ ...record, message: { ...record.message, content }, ...fields })}\n`

  return {
    prompt: (text, fields = {}) => line(prompt, text, fields),
    /** A call and its result. `fields` go on both records. */
    call(command, { name = 'Bash', input = { command }, output = '', ...fields } = {}) {
      const id = `toolu_${randomUUID().replaceAll('-', '')}`
      const { permissionDecision, ...shared } = fields
      const toolUseResult = { ...result.toolUseResult, stdout: output }
      return (
        line(use, [{ type: 'tool_use', id, name, input }], shared) +
        line(result, [{ type: 'tool_result', tool_use_id: id, content: output }], { toolUseResult, ...fields })
      )
    },
  }
}
