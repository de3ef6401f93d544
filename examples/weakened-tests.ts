// Asks before an edit that weakens a test. Code picks out the few edits that are worth a question to Jev.
import type { Gaffer } from 'gaffer-hooks'

const TEST_FILE = /[._](test|spec)\.\w+$|\/test_[^/]+\.py$/
const SURE_ENOUGH = 0.7

export default (gaffer: Gaffer) => {
  gaffer.on('PreEdit', async ({ file, tool }) => {
    if (tool.name !== 'Edit' || !TEST_FILE.test(file.path)) return
    const ruling = await gaffer.jev.ask({
      state: { before: tool.input.old_string, after: tool.input.new_string },
      questions: { weakens: { type: 'noul', instructions: 'Does this edit remove, skip or loosen an assertion?' } },
    })
    if (ruling.ok && ruling.answers.weakens >= SURE_ENOUGH) {
      return { verdict: 'ask', reason: 'This edit seems to weaken a test.' }
    }
  })
}
