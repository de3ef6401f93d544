import { dirname, join } from 'node:path'
import { type Locations, projectFolder } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { realFolder } from '../system/files.ts'
import { emptyLayer, type Layer, MAX_CONFIG_BYTES, mend, parseLayer, unreadableLayer } from './layer.ts'
import { configSchema, PROJECT_SECTIONS } from './schema.ts'
import type { Settings } from './settings.ts'
import { Sources } from './sources.ts'
import { layOver } from './tables.ts'
import { readPin, trustedContents } from './trust.ts'
import { weed } from './validate.ts'

export const CONFIG_FILE = 'config.toml'
const MAX_HOOK_ENTRIES = 500

/** The last form of each file that had no mistake, by path. */
export type LastGood = Map<string, Layer>

/** The user's settings, with those of the project at `root` laid over them. It never throws. */
export function loadSettings(locations: Locations, root?: string, lastGood: LastGood = new Map()): Settings {
  const sources = new Sources()
  const user = spendNothingIfUnsure(readLayer(join(locations.config, CONFIG_FILE), sources, lastGood))
  const userHooks = findUserHooks(join(locations.config, 'hooks'), sources)
  const hasProject = root !== undefined && realFolder(projectFolder(root)) !== realFolder(locations.config)
  const project = hasProject ? readProject(locations, root, sources, lastGood) : undefined

  const sections = layOver(user.sections, project?.layer.sections ?? {})
  // Each file is sound alone, but two may still disagree.
  const clashes = project?.trusted ? weed(structuredClone(sections)) : []
  const problems = [
    ...user.problems,
    ...userHooks.problems,
    ...(project?.layer.problems ?? []),
    ...clashes.map(({ path, message }) => `${project?.layer.originOf(String(path[0]))}: ${message}`),
  ]
  const rules = [...user.rules, ...(project?.layer.rules ?? [])]
  return {
    config: configSchema.parse(clashes.length > 0 ? user.sections : sections),
    rules: problems.length > 0 ? rules.filter(({ verdict }) => verdict !== 'allow') : rules,
    problems,
    ignored: project?.ignored ?? [],
    trusted: project?.trusted ?? false,
    hookFiles: { user: userHooks.files, project: project?.hooks ?? [] },
    sources: sources.list(),
  }
}

function readLayer(path: string, sources: Sources, lastGood: LastGood, pinned?: Map<string, Buffer>): Layer {
  let layer: Layer
  try {
    const found = sources.read(path, MAX_CONFIG_BYTES)
    const bytes = pinned ? pinned.get(path) : found
    layer = bytes ? parseLayer(path, bytes) : emptyLayer(path)
  } catch (error) {
    layer = unreadableLayer(path, error)
  }
  const before = lastGood.get(path)
  if (layer.problems.length === 0) lastGood.set(path, layer)
  else if (before) return mend(layer, before)
  return layer
}

/** The default cap may be higher than the one that can't be read. */
function spendNothingIfUnsure(layer: Layer): Layer {
  if (layer.faulty !== 'all' && !layer.faulty.includes('jev')) return layer
  return { ...layer, sections: layOver(layer.sections, { jev: { daily_usd: 0 } }) }
}

interface Project {
  /** Only what the project may set. */
  layer: Layer
  trusted: boolean
  ignored: string[]
  hooks: string[]
}

function readProject(locations: Locations, root: string, sources: Sources, lastGood: LastGood): Project {
  const folder = projectFolder(root)
  const pin = readPin(locations, root, sources)
  const pinned = pin && trustedContents(root, pin, sources)?.bytes
  const path = join(folder, CONFIG_FILE)
  // What a project said earlier may be what nobody has trusted.
  if (pinned) lastGood.delete(path)
  const written = readLayer(path, sources, lastGood, pinned)
  const untrusted = `is ignored until you run \`gaffer trust\`${pin ? ' again: .gaffer has changed' : ''}`

  const layer: Layer = { ...written, sections: {}, rules: [] }
  const ignored: string[] = []
  for (const [name, section] of Object.entries(written.sections)) {
    const why = PROJECT_SECTIONS.includes(name) ? untrusted : 'is ignored: only your own config.toml can set it'
    if (pinned && PROJECT_SECTIONS.includes(name)) layer.sections[name] = section
    else ignored.push(`${written.originOf(name)}: [${name}] ${why}`)
  }
  for (const rule of written.rules) {
    if (pinned || rule.verdict !== 'allow') layer.rules.push(rule)
    else ignored.push(`${rule.origin}: This allow rule ${untrusted}`)
  }
  const hooks = join(folder, 'hooks')
  if (!pinned && sources.note(hooks)) ignored.push(`${hooks} ${untrusted}`)
  return { layer, trusted: pinned !== undefined, ignored, hooks: hookFilesOf(hooks, [...(pinned?.keys() ?? [])]) }
}

function findUserHooks(folder: string, sources: Sources): { files: string[]; problems: string[] } {
  try {
    const skip = (name: string): boolean => name.startsWith('.') || name === 'node_modules'
    return { files: hookFilesOf(folder, sources.walk(folder, MAX_HOOK_ENTRIES, skip)), problems: [] }
  } catch (error) {
    return { files: [], problems: [`${folder}: ${messageOf(error)}`] }
  }
}

/** Files in subfolders are there for hooks to import. */
function hookFilesOf(folder: string, files: string[]): string[] {
  return files.filter((path) => {
    return dirname(path) === folder && /\/[^./][^/]*\.m?[jt]s$/.test(path) && !/\.(d|test|spec)\.m?[jt]s$/.test(path)
  })
}
