import type { Facts } from '../../../guard/facts.ts'
import { judgeCall } from '../../../guard/judge.ts'
import type { Client } from './client.ts'
import type { Session } from './session.ts'

const NOTHING_THERE: Facts = {
  stat: () => undefined,
  list: () => undefined,
  read: () => undefined,
  git: () => undefined,
}

const SAMPLES = [
  'cd src && git diff --stat HEAD; grep -rn "$NAME" *.ts | head -5',
  'npm test 2>&1 | tee /tmp/out.log | tail; go test ./...; uv run pytest -q',
  'git add -A && git commit -m "$(cat <<END\nText\nEND\n)"; sed -n 1,5p a; find . -name a',
]

/** By then the turn's first request has left. */
const AFTER_MS = 200

let isWarm = false

/** The guard's first verdicts take ten times as long as the rest, so some are made up while the model thinks. */
export function warmUpSoon(client: Client, { conversation: { root }, locations }: Session): void {
  if (isWarm) return
  isWarm = true
  const situation = { cwd: root, root, locations, mode: 'default', rules: [] } as const
  client.after(AFTER_MS, () => {
    for (const command of SAMPLES) void judgeCall({ name: 'Bash', input: { command } }, situation, NOTHING_THERE)
  })
}
