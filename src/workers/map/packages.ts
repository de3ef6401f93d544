import { basename, dirname, join } from 'node:path'
import { leavesOf, listOf, readDocument, readSmall, tableAt } from '../project/documents.ts'

export interface Package {
  name: string
  folder: string
  manifest: string
  /** From the project's folder. */
  entries: string[]
  /** To be run in `folder`. */
  commands: string[]
}

interface Manifest {
  file: string
  /** Whether the project has this file, beside the manifest or, with `orAbove`, in a folder above it. */
  has(name: string, orAbove?: boolean): boolean
}

/** Its entries are from its own folder. */
type Reader = (manifest: Manifest) => { name?: unknown; entries?: string[]; commands: string[] }

const TASKS = ['build', 'test', 'lint', 'check', 'typecheck', 'dev', 'start']
const LOCK_FILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' }

const npm: Reader = ({ file, has }) => {
  const data = tableAt(readDocument(file))
  const [declared] = leavesOf(data.packageManager).flatMap((text) => /^(?:npm|pnpm|yarn|bun)\b/.exec(text) ?? [])
  const tool = declared ?? Object.entries(LOCK_FILES).find(([, lock]) => has(lock, true))?.[0] ?? 'npm'
  const exported = tableAt(data.exports)['.'] ?? data.exports
  return {
    name: data.name,
    entries: leavesOf([data.bin, data.main, exported]).filter((path) => !/\.d\.[cm]?ts$|\*/.test(path)),
    commands: TASKS.filter((task) => task in tableAt(data.scripts)).map((task) => `${tool} run ${task}`),
  }
}

const cargo: Reader = ({ file, has }) => {
  const data = readDocument(file)
  const declared = listOf(data?.bin).flatMap((bin) => leavesOf(tableAt(bin).path))
  const entries = [...declared, ...['src/main.rs', 'src/lib.rs'].filter((path) => has(path))]
  return { name: tableAt(data, 'package').name, entries, commands: ['cargo build', 'cargo test'] }
}

const python: Reader = ({ file, has }) => {
  const data = readDocument(file)
  const project = { ...tableAt(data, 'tool', 'poetry'), ...tableAt(data, 'project') }
  const modules = leavesOf(project.scripts).map((target) => target.replace(/:.*/, '').replaceAll('.', '/'))
  const candidates = modules
    .flatMap((path) => [`${path}.py`, `${path}/__init__.py`])
    .flatMap((path) => [path, `src/${path}`])
  const runner = ['uv', 'poetry'].find((tool) => has(`${tool}.lock`, true))
  const usesPytest = readSmall(file)?.includes('pytest') || has('pytest.ini') || has('tests/conftest.py')
  const commands = usesPytest ? [runner ? `${runner} run pytest` : 'pytest'] : []
  return { name: project.name, entries: candidates.filter((path) => has(path)), commands }
}

/** The tasks that a file defines as `name:` at the start of a line. */
const targets =
  (tool: string): Reader =>
  ({ file }) => {
    const text = readSmall(file) ?? ''
    return {
      commands: TASKS.filter((task) => new RegExp(`^${task} *:(?!=)`, 'm').test(text)).map((task) => `${tool} ${task}`),
    }
  }

const gradle: Reader = ({ has }) => ({
  commands: ['build', 'test'].map((task) => `${has('gradlew') ? './gradlew' : 'gradle'} ${task}`),
})

const READERS = new Map<string, Reader>([
  ['package.json', npm],
  ['Cargo.toml', cargo],
  ['pyproject.toml', python],
  [
    'go.mod',
    ({ file }) => ({
      name: /^module (\S+)/m.exec(readSmall(file) ?? '')?.[1],
      commands: ['go build ./...', 'go test ./...'],
    }),
  ],
  ['pom.xml', () => ({ commands: ['mvn package', 'mvn test'] })],
  ['build.gradle', gradle],
  ['build.gradle.kts', gradle],
  ['Package.swift', () => ({ commands: ['swift build', 'swift test'] })],
  ['mix.exs', () => ({ commands: ['mix compile', 'mix test'] })],
  ['Gemfile', ({ has }) => ({ commands: has('.rspec') ? ['bundle exec rspec'] : [] })],
  ['composer.json', ({ file }) => ({ name: readDocument(file)?.name, commands: [] })],
  ['Makefile', targets('make')],
  ['justfile', targets('just')],
])

/** The packages of a project, the outermost first. */
export function findPackages(root: string, paths: readonly string[]): Package[] {
  const files = new Set(paths)
  const hasAbove = (folder: string, name: string): boolean =>
    files.has(join(folder, name)) || (folder !== '.' && hasAbove(dirname(folder), name))

  return paths
    .flatMap((path) => {
      const [folder, manifest] = [dirname(path), basename(path)]
      const has: Manifest['has'] = (name, orAbove) => (orAbove ? hasAbove(folder, name) : files.has(join(folder, name)))
      const found = READERS.get(manifest)?.({ file: join(root, path), has })
      if (!found) return []
      const name = typeof found.name === 'string' ? found.name : basename(join(root, folder))
      const entries = (found.entries ?? []).map((entry) => join(folder, entry))
      return [{ name, folder, manifest, entries, commands: found.commands }]
    })
    .sort((a, b) => depthOf(a.folder) - depthOf(b.folder))
}

export function depthOf(path: string): number {
  return path === '.' ? 0 : path.split('/').length
}
