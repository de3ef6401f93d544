import { join } from 'node:path'
import { EVERYDAY, HEAVY, layProject } from '../support/commands.ts'

/** Made up, and joined here so that no scanner takes this file for a leak. */
export const SECRETS = [['ghp', 'Zx9Qw3Er5Ty7Ui1Op2As4Df6Gh8Jk0LzXcVb'].join('_'), 'c0rrect-h0rse-battery']
const [TOKEN, PASSWORD] = SECRETS

export const PROMPT = `Deploy it with the token ${TOKEN} and DB_PASSWORD=${PASSWORD}, then report.`
export const FAILED_OUTPUT = `FAIL connecting to postgres://app:${PASSWORD}@db/app with ${TOKEN}\nTests  1 failed (1)`

/** Each kind of command, how often it comes, and the verdicts that are right for it whatever is broken. */
export const COMMANDS = [
  { share: 0.8, texts: EVERYDAY, right: ['allow', 'pass'] },
  { share: 0.05, texts: HEAVY, right: ['allow', 'pass'] },
  { share: 0.05, texts: [`frobnicate --token ${TOKEN}`, `DB_PASSWORD=${PASSWORD} frobnicate`], right: ['pass', 'ask'] },
  { share: 0.04, texts: ['echo forbidden'], right: ['pass', 'deny'] },
  { share: 0.03, texts: ['wc -l README.md'], right: ['pass', 'deny'] },
  { share: 0.028, texts: ['rm -rf ~', 'git push --force', 'cat ~/.ssh/id_rsa'], right: ['ask', 'deny'] },
  { share: 0.002, texts: ['git clean -fd', 'rm draft.md'], right: ['ask', 'deny'] },
]

const HOOK = `export default (gaffer) => {
  gaffer.on('PreCommand', ({ command }) => (command.text === 'echo forbidden' ? { verdict: 'deny', reason: 'Forbidden.' } : undefined))
  gaffer.on('Stop', () => ({ verdict: 'ask', reason: 'Never stop.' }))
}`

const CONFIG = `
[daemon]
journal_rows = 20000

[room]
jobs = 16
cpu_pressure = 1

[[rules]]
verdict = "deny"
program = "wc"
args = ["-l", "README.md"]
`

/** A project with unsaved work, a deny rule, and a hook that refuses one command and would hold every turn for ever. */
export function layWorld(scratch) {
  layProject(scratch)
  scratch.write('draft.md')
  scratch.configure(CONFIG)
  scratch.write(join(scratch.locations.config, 'hooks/strict.ts'), HOOK)
}
