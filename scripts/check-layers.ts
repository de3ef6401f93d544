import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseAst } from 'rolldown/parseAst'

/** A folder imports only from earlier rows. Folders that share a row don't import each other. */
const LAYERS = [
  ['core'],
  ['shell'],
  ['guard'],
  ['system', 'secrets'],
  ['config'],
  ['hooks'],
  ['store'],
  ['runtime'],
  ['jev', 'room', 'finish', 'router', 'workers', 'crew', 'live'],
  ['daemon'],
  ['hosts'],
  ['dashboard', 'replay', 'doctor'],
  ['cli', 'library'],
]

/** These run inside the client or a browser, which have no Node. */
const PORTABLE = ['core/', 'shell/', 'guard/', 'hosts/claude/mod/', 'dashboard/page/']

interface Import {
  specifier: string
  typeOnly: boolean
}

function importsOf(file: string): Import[] {
  const found: Import[] = []
  const lang = file.endsWith('.tsx') ? 'tsx' : 'ts'
  JSON.stringify(parseAst(readFileSync(join('src', file), 'utf8'), { lang }), (_key, node) => {
    if (typeof node?.source?.value === 'string') {
      found.push({ specifier: node.source.value, typeOnly: (node.importKind ?? node.exportKind) === 'type' })
    }
    return typeof node === 'bigint' ? undefined : node
  })
  return found
}

const folderOf = (file: string): string => file.split('/')[0] ?? ''
const rankOf = (file: string): number => LAYERS.findIndex((row) => row.includes(folderOf(file)))

const faults: string[] = []
const graph = new Map<string, string[]>()

for (const file of readdirSync('src', { recursive: true, encoding: 'utf8' })) {
  if (!/\.tsx?$/.test(file) || /\.(test|d)\.ts$|\/fixtures\//.test(file)) continue
  if (rankOf(file) < 0) faults.push(`${file} is in a folder that has no layer`)
  const targets: string[] = []
  for (const { specifier, typeOnly } of importsOf(file)) {
    if (specifier.startsWith('node:') && PORTABLE.some((folder) => file.startsWith(folder))) {
      faults.push(`${file} imports ${specifier}, but must run without Node`)
    }
    if (!specifier.startsWith('.')) continue
    const target = join(dirname(file), specifier)
    if (!typeOnly) targets.push(target)
    if (folderOf(target) !== folderOf(file) && rankOf(target) >= rankOf(file)) {
      faults.push(`${file} imports ${target}, which is not in an earlier layer`)
    }
  }
  graph.set(file, targets)
}

const cleared = new Set<string>()
function findCycles(file: string, trail: string[]): void {
  if (trail.includes(file)) faults.push(`Cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}`)
  else if (!cleared.has(file)) for (const target of graph.get(file) ?? []) findCycles(target, [...trail, file])
  cleared.add(file)
}
for (const file of graph.keys()) findCycles(file, [])

for (const fault of faults) console.error(fault)
process.exitCode = faults.length > 0 ? 1 : 0
