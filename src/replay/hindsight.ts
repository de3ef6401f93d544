import { existsSync } from 'node:fs'
import { loadSettings } from '../config/load.ts'
import type { Locations } from '../core/locations.ts'
import { judgeCall } from '../guard/judge.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { Rule } from '../guard/rule.ts'
import { judgementMasker } from '../secrets/mask.ts'
import { nodeFacts } from '../system/facts.ts'
import { realFolder } from '../system/files.ts'
import type { PastCall } from './conversation.ts'
import { Recent } from './recent.ts'
import { rememberFacts } from './todays-disk.ts'

const MAX_PROJECTS = 1000

interface Project {
  root: string
  rules: Rule[]
}

/** Judges past calls by today's disk and today's rules. */
export class Hindsight {
  /** Mistakes in the config. While there is one, a live Gaffer allows nothing. */
  readonly problems = new Set<string>()
  /** Projects whose folder has gone, so that nothing can be established about their files. */
  readonly missing = new Set<string>()
  readonly #locations: Locations
  readonly #facts = rememberFacts(nodeFacts)
  readonly #projects = new Recent<Project>(MAX_PROJECTS)

  constructor(locations: Locations) {
    this.#locations = { ...locations, home: realFolder(locations.home) }
  }

  /** `trial` is a rule that the user does not have, to see what it would do. */
  judge({ tool, cwd, root, mode, directories }: PastCall, trial?: Rule): Promise<Judgement> {
    const project = this.#projects.get(root) ?? this.#projects.set(root, this.#open(root))
    const rules = trial ? [...project.rules, trial] : project.rules
    return judgeCall(
      tool,
      { cwd, root: project.root, locations: this.#locations, mode, directories, rules },
      this.#facts,
    )
  }

  /** The judgement without the secrets that the guard has expanded, which nothing marks as secrets any more. */
  masked({ tool }: PastCall, judgement: Judgement): Judgement {
    const { command } = tool.input
    if (typeof command !== 'string' || judgement.verdict === 'allow') return judgement
    const mask = judgementMasker(command, judgement)
    const parts = judgement.parts.map((part) => ({ ...part, argv: part.argv.map(mask), reason: mask(part.reason) }))
    return { ...judgement, reason: mask(judgement.reason), parts }
  }

  #open(root: string): Project {
    if (!existsSync(root)) this.missing.add(root)
    const { rules, problems } = loadSettings(this.#locations, root)
    for (const problem of problems) this.problems.add(problem)
    return { root: realFolder(root), rules }
  }
}
