import { Journal } from '../../src/store/journal.ts'

const DAY = 86_400_000
const PROJECTS = ['storefront', 'storefront', 'billing-api', 'billing-api', 'field-notes'].map(
  (name) => `/home/dev/${name}`,
)

const part = (text, verdict, reason, ...effects) => ({ text, verdict, reason, effects })
const allowed = (subject, reason, ...effects) => {
  return { subject, verdict: 'allow', line: `Guard: ${reason}`, parts: [part(subject, 'allow', reason, ...effects)] }
}
const LOSS = 'Would discard unsaved changes in 2 files (src/cart.ts, src/checkout.ts). Commit or stash them first.'

/** Made-up decisions, each with how often it comes. */
export const SAMPLES = [
  [14, allowed('npm test -- --run cart 2>&1 | tail -20', "Runs the project's tests.", 'test task')],
  [16, allowed('git status --short', 'Only looks.')],
  [14, allowed('rg -n "applyDiscount" src', 'Only looks.', 'reads src')],
  [9, allowed('git diff --stat HEAD~1', 'Only looks.')],
  [8, allowed('cargo clippy --all-targets', "Runs the project's linter.", 'lint task')],
  [9, allowed("sed -n '40,120p' src/invoice.rs", 'Only looks.', 'reads src/invoice.rs')],
  [6, allowed('rm -rf dist && npm run build', 'Deletes only build output.', 'deletes dist', 'build task')],
  [6, allowed('git commit -am "Round tax for each line"', 'Local git work that can be undone.', 'git commit')],
  [
    2,
    {
      subject: './tools/seed-fixtures --dry-run',
      verdict: 'allow',
      source: 'Jev',
      line: 'Jev: No hazard is above 4%.',
    },
  ],
  [5, { subject: 'git push origin tax-rounding', verdict: 'pass', line: 'Guard: Pushing is yours to decide.' }],
  [4, { subject: 'npm install date-fns', verdict: 'pass', line: 'Guard: Adding a package is yours to decide.' }],
  [
    2,
    {
      subject: 'git fetch origin && git reset --hard origin/main',
      verdict: 'ask',
      line: `Guard: ${LOSS}`,
      parts: [
        part('git fetch origin', 'allow', 'Changes no file of yours.', 'git fetch'),
        part('git reset --hard origin/main', 'ask', LOSS, 'git reset'),
      ],
    },
  ],
  [
    0.2,
    {
      subject: 'rm -rf "$BUILD_DIR"/*',
      verdict: 'deny',
      line: 'Guard: With BUILD_DIR empty, this deletes everything.',
    },
  ],
]

/** A whole journal entry, from the little that a test cares about. */
export function entryOf({ parts = [], opinions = [], root = PROJECTS[0], ...fields }) {
  return {
    id: Math.random().toString(36).slice(2, 10),
    at: Date.now(),
    conversation: 'sample',
    host: 'claude',
    root,
    cwd: root,
    mode: 'acceptEdits',
    event: 'PreToolUse',
    tool: 'Bash',
    verdict: 'allow',
    source: 'Guard',
    line: 'Guard: Only looks.',
    ms: 0.2,
    held_ms: 0,
    place: 'mod',
    explanation: { parts, opinions },
    ...fields,
  }
}

/** Writes entries as the daemon does. */
export function writeJournal(locations, entries, maxRows = 100_000) {
  const journal = new Journal({ folder: locations.state, maxRows: () => maxRows, log: console.error })
  for (const [index, fields] of [...entries].entries()) {
    if (index % 1000 === 0) journal.flush()
    const entry = entryOf(fields)
    journal.record(() => entry)
    journal.settle(entry.id, ['ask', 'deny'].includes(entry.verdict) ? 'refused' : 'ran')
  }
  journal.close()
}

/** The same `count` made-up decisions at each call, oldest first, busier by day than by night. */
export function sampleEntries(count, days = 30, now = Date.now()) {
  let seed = 7
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647
    return seed / 2_147_483_647
  }
  const pool = SAMPLES.flatMap(([weight, sample]) => Array(weight * 5).fill(sample))
  const times = []
  while (times.length < count) {
    const age = random() * days
    const busy = 0.52 + 0.34 * Math.cos((age - 0.12) * 2 * Math.PI) + 0.14 * Math.sin(age * 47)
    if (random() < busy) times.push(Math.round(now - age * DAY))
  }
  return times
    .sort((a, b) => a - b)
    .map((at, index) => {
      const sample = pool[Math.floor(random() * pool.length)]
      const isLocal = !sample.source && !sample.subject.startsWith('npm')
      const ms = (sample.source ? 140 : isLocal ? 0.2 : 2.5) * (0.6 + random() ** 3 * 2)
      const root = PROJECTS[Math.floor(random() * PROJECTS.length)]
      const id = (36 ** 7 + ((index * 982_451_653_131) % (35 * 36 ** 7))).toString(36)
      return { ...sample, id, at, ms, root, place: isLocal ? 'mod' : 'daemon' }
    })
}
