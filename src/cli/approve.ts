import { oneLine } from '../core/text.ts'
import { Approvals } from '../store/approvals.ts'
import { userLocations } from '../system/installation.ts'
import { readJournal } from './journal.ts'
import { type ReportOptions, report } from './output.ts'

export interface ApproveOptions extends ReportOptions {
  conversation?: boolean
}

export async function approve(id: string, options: ApproveOptions): Promise<void> {
  const [entry] = await readJournal({ id, limit: 1 })
  if (!entry) throw new Error(`There is no decision ${id}. \`gaffer log\` lists them.`)

  const scope = options.conversation ? 'conversation' : 'once'
  const approvals = new Approvals(userLocations().state)
  const approved = approvals.approve(id, scope)
  approvals.close()
  if (!approved) {
    throw new Error(
      `${id} can't be approved. Only a question that nobody was there to answer can, once and within a day; ` +
        `\`gaffer why ${id}\` shows what it was.`,
    )
  }
  report(options, { id, scope, subject: entry.subject, cwd: entry.cwd }, ({ subject, cwd }) => {
    const span = scope === 'once' ? 'once' : 'for the rest of its conversation'
    return `Approved ${span}, in ${cwd}:\n  ${oneLine(subject, 400)}\nTell the agent to try again.`
  })
}
