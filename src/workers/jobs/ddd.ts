import type { WorkersConfig } from '../../config/sections/workers.ts'
import { plural } from '../../core/text.ts'
import { findCycles } from '../imports/cycles.ts'
import { type Import, importsOf, SOURCE_FILE } from '../imports/parse.ts'
import { Resolver } from '../imports/resolve.ts'
import { listFiles, matcher } from '../project/files.ts'
import { gapOf, scanFiles } from '../project/scan.ts'
import type { Finding, Report } from '../worker.ts'
import { emptyReport, groupBy, type Job, reportOf } from './job.ts'

const MAX_SHOWN_STEPS = 12
const GENERATED = /(?:^|\/)node_modules\/|\.min\.js$/

export interface DddReport extends Report {
  files: number
  /** Between the project's own files. */
  imports: number
  cycles: number
  breaches: number
}

interface Edge {
  file: string
  line: number
  target: string
  how: Import[2]
}

type Layer = WorkersConfig['ddd']['layers'][number]

export async function ddd(job: Job): Promise<DddReport> {
  const listed = await listFiles(job)
  const paths = listed.paths.filter((path) => !GENERATED.test(path))
  const sources = paths.filter((path) => SOURCE_FILE.test(path))
  const { results, gaps: missed } = scanFiles(job, 'ddd', sources, importsOf)
  const unparsed = [...results].flatMap(([file, imports]) => (imports ? [] : [file]))
  const gaps = [...listed.gaps, ...missed, ...gapOf(unparsed, 'with syntax errors')]

  const resolver = new Resolver(job.root, paths)
  const edges = [...results].flatMap(([file, imports]) =>
    (imports ?? []).flatMap(([specifier, line, how]) => {
      const target = resolver.resolve(specifier, file)
      return target ? [{ file, line, target, how }] : []
    }),
  )
  const { layers } = job.settings.config.workers.ddd
  const cycles = cyclesIn(edges.filter(({ how }) => how === 'eager'))
  const { breaches, unused } = breachesOf(layers, sources, edges)
  const files = results.size - unparsed.length
  const counts = { files, imports: edges.length, cycles: cycles.length, breaches: breaches.length }
  if (files === 0) return { ...emptyReport('Found no JavaScript or TypeScript to look at.', gaps), ...counts }

  const layering = layers.length > 0 ? plural(breaches.length, 'forbidden import') : 'no layers declared'
  const summary = `${plural(cycles.length, 'import cycle')} in ${plural(files, 'file')}; ${layering}.`
  const idle = unused.map(({ name }) => `The layer "${name}" matches no file.`)
  return { ...reportOf(summary, [...breaches, ...cycles], [...gaps, ...idle]), ...counts }
}

function cyclesIn(edges: Edge[]): Finding[] {
  const byFile = groupBy(edges, ({ file }) => file)
  const graph = new Map([...byFile].map(([file, own]) => [file, own.map(({ target }) => target)]))
  const findings = findCycles(graph).map(({ path, size }) => {
    const [file = ''] = path
    const lineOf = (at: number): number | undefined =>
      byFile.get(path[at] ?? '')?.find(({ target }) => target === (path[at + 1] ?? file))?.line
    const steps = path.slice(0, MAX_SHOWN_STEPS).map((step, at) => `${step}:${lineOf(at)}`)
    const round = [...steps, ...(path.length > MAX_SHOWN_STEPS ? ['…'] : []), file].join(' → ')
    const tangle = size > path.length ? `, in a tangle of ${size} files` : ''
    return { kind: 'cycle', file, line: lineOf(0), message: `Import cycle: ${round}${tangle}` }
  })
  return findings.sort((a, b) => a.file.localeCompare(b.file))
}

/** A file belongs to the first layer that matches it. A layer may import those before it, unless it names others. */
function breachesOf(layers: Layer[], files: string[], edges: Edge[]): { breaches: Finding[]; unused: Layer[] } {
  const matchers = layers.map(({ paths }) => matcher(paths))
  const layerOf = new Map(files.map((file) => [file, layers.find((_, at) => matchers[at]?.ignores(file))]))
  const mayImport = (from: Layer, to: Layer): boolean =>
    from === to || (from.may_import?.includes(to.name) ?? layers.indexOf(to) < layers.indexOf(from))

  const breaches = edges.flatMap(({ file, line, target }) => {
    const [from, to] = [layerOf.get(file), layerOf.get(target)]
    if (!from || !to || mayImport(from, to)) return []
    return [{ kind: 'breach', file, line, message: `"${from.name}" may not import "${to.name}" (${target})` }]
  })
  const used = new Set(layerOf.values())
  return { breaches, unused: layers.filter((layer) => !used.has(layer)) }
}
