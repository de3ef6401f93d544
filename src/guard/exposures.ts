import type { ReadEffect, Sieve } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { isMarked, matches } from '../shell/marks.ts'
import { baseName, child, isWithin } from '../shell/paths.ts'
import type { Facts } from './facts.ts'
import type { Situation } from './judgement.ts'
import { isCredential, mayNameCredential } from './protected.ts'
import { askGit } from './repository.ts'
import type { Place, Survey } from './survey.ts'
import { projectOf, zoneOf } from './zones.ts'

/** These are looked for at the top of a folder, where git may track them or there may be no git. */
const AT_THE_TOP = ['.env', '.env.local']
const LIKELY_NAMES =
  '*.env* *.key *.pem *.tfvars *.tfstate *secret* *credential* *account*.json id_* .*rc .*pass* .dev.vars'
const OTHERS_FOLDERS = 'node_modules .venv venv .tox vendor target Pods'
/** Git is told to ignore every file but the likely ones, so it lists those whatever the repository ignores. */
const LIST_LIKELY = ['ls-files', '-z', '--others'].concat(
  ['*', '!*/', ...LIKELY_NAMES.split(' ').map((name) => `!${name}`), ...OTHERS_FOLDERS.split(' ')].map(
    (pattern) => `--exclude=${pattern}`,
  ),
)
const MAX_LOOKS = 16
const MAX_FILES = 100
const MAX_PATTERN_LENGTH = 1000

interface Search {
  step: Step
  sieve: Sieve
  folder: Place
}

/** Gives each step that prints from all of a folder a read of the credentials that it would show. Tells whether any would. */
export async function addExposures(
  steps: readonly Step[],
  survey: Survey,
  situation: Situation,
  facts: Facts,
): Promise<boolean> {
  const reads = steps.flatMap((step) =>
    step.effects.flatMap((effect) =>
      effect.kind === 'read' && !step.frame.remote ? searchesOf(step, effect, survey) : [],
    ),
  )
  if (reads.length === 0) return false
  const searches = (await Promise.all(reads))
    .flat()
    .filter(({ folder }) => /^(?:project|temporary)$/.test(zoneOf(folder.path, situation)))
  const folders = [...new Set(searches.map(({ folder }) => folder.path))]
  const files = (await isPlainlyFree(folders, survey, situation))
    ? []
    : await credentialsBeneath(folders, situation, facts)

  let isAdded = false
  for (const [path, text] of files) {
    for (const { step, sieve } of searches.filter((search) => takesIn(search, path))) {
      const { patterns } = sieve
      if (patterns && !patterns.some((pattern) => mayMatch(pattern, text))) continue
      const action = step.argv[0] ?? ''
      step.effects.push(
        patterns?.some(isMarked) ? { kind: 'concern', concern: 'private', action } : { kind: 'read', path },
      )
      isAdded = true
    }
  }
  return isAdded
}

function searchesOf(step: Step, { path, shows: sieve }: ReadEffect, survey: Survey): Promise<Search[]>[] {
  if (!sieve || sieve.names?.some(mayNameCredential) === false) return []
  const isWide = ({ kind, pattern }: Place): boolean => kind === 'dir' && (!pattern || mayNameCredential(pattern))
  const found = survey.find(path, { follows: true, creates: false })
  return [found.then((places = []) => places.filter(isWide).map((folder) => ({ step, sieve, folder })))]
}

/** Whether these hold no credentials, where they are small enough for a look to be quicker than git. */
async function isPlainlyFree(folders: string[], survey: Survey, situation: Situation): Promise<boolean> {
  let looks = 0
  for (let level = folders; level.length > 0; ) {
    looks += level.length
    if (looks > MAX_LOOKS) return false
    const listings = await Promise.all(level.map((folder) => survey.list(folder)))
    const entries = level.flatMap(
      (folder, at) => listings[at]?.map(({ name, kind }) => ({ kind, path: child(folder, name) })) ?? [],
    )
    if (entries.some(({ path }) => isCredential(path, situation))) return false
    level = entries.filter(({ kind, path }) => kind === 'dir' && !path.endsWith('/.git')).map(({ path }) => path)
  }
  return true
}

/** Their paths and texts. A deeper one that git tracks is no secret from whoever has the project. */
async function credentialsBeneath(folders: string[], situation: Situation, facts: Facts): Promise<[string, string][]> {
  const read = async (paths: string[]): Promise<[string, string][]> => {
    const texts = await Promise.all(paths.slice(0, MAX_FILES).map((path) => facts.read(path)))
    return paths.flatMap((path, at): [string, string][] => (texts[at] ? [[path, texts[at]]] : []))
  }
  const atTheTop = folders.flatMap((folder) => AT_THE_TOP.map((name) => child(folder, name)))
  const deeper = [...new Set(folders.flatMap((folder) => projectOf(folder, situation) ?? []))].map(async (project) => {
    const pathspecs = folders.filter((folder) => isWithin(folder, project)).map((folder) => `:(literal)${folder}`)
    const listed = (await askGit(facts, project, [...LIST_LIKELY, '--', ...pathspecs]))?.split('\0') ?? []
    const paths = listed.filter(Boolean).map((name) => child(project, name))
    return read(paths.filter((path) => isCredential(path, situation) && !atTheTop.includes(path)))
  })
  return (await Promise.all([read(atTheTop), ...deeper])).flat()
}

function takesIn({ folder, sieve: { names, skippedFiles = [], skippedFolders = [] } }: Search, path: string): boolean {
  const name = baseName(path)
  if (!isWithin(path, folder.path) || (folder.pattern && !matches(folder.pattern, name))) return false
  const isAmong = (globs: string[], text: string): boolean => globs.some((glob) => matches(glob, text))
  const folders = path.slice(folder.path.length).split('/').slice(1, -1)
  if (isAmong(skippedFiles, name) || folders.some((each) => isAmong(skippedFolders, each))) return false
  return !names || isAmong(names, name)
}

/** Each alternative needs all of its plain words. The pattern is never run, since it could take any time. */
function mayMatch(pattern: string, text: string): boolean {
  if (pattern.length > MAX_PATTERN_LENGTH) return true
  const lower = text.toLowerCase()
  const needed = pattern
    .toLowerCase()
    .replace(/\[[^\]]*\]+|\([^()]*\)\\?[?*{]|\\[^|]|\w\\?[?*{]/g, ' ')
    .replace(/\d{0,4},?\d{0,4}\\?\}/g, ' ')
  // What is left of a nested group may be optional.
  if (/\)[?*{]/.test(needed)) return true
  return needed.split(/[|\n]/).some((choice) => (choice.match(/\w+/g) ?? []).every((word) => lower.includes(word)))
}
