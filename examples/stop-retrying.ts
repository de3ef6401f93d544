// Refuses a command that has failed three times with nothing done in between. The count lives in memory.
import type { Gaffer } from 'gaffer-hooks'

const MAX_FAILURES = 3

export default (gaffer: Gaffer) => {
  const streaks = new Map<string | undefined, { command: string; failures: number }>()

  gaffer.on('PostCommand', ({ conversation, command, result }) => {
    const last = streaks.get(conversation?.id)
    const before = last?.command === command.text ? last.failures : 0
    streaks.set(conversation?.id, { command: command.text, failures: result.ok ? 0 : before + 1 })
  })

  gaffer.on('PreCommand', ({ conversation, command }) => {
    const last = streaks.get(conversation?.id)
    if (last?.command !== command.text || last.failures < MAX_FAILURES) return
    return { verdict: 'deny', reason: `This has failed ${last.failures} times in a row. Change something first.` }
  })

  for (const event of ['PostEdit', 'PreTask', 'SessionEnd'] as const) {
    gaffer.on(event, ({ conversation }) => void streaks.delete(conversation?.id))
  }
}
