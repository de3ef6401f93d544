import { shown } from '../shell/marks.ts'

/** Only tools make these. */
const GENERATED =
  /(?:^|\/)(?:node_modules|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:tox|nox|next|nuxt|turbo|svelte-kit|parcel-cache|nyc_output|hypothesis|dart_tool|eslintcache|coverage|DS_Store)|htmlcov|[^/]*\.egg-info)(?:\/|$)|\.(?:py[co]|o|class|tsbuildinfo)$|(?:^|\/)(?:coverage|cover)\.(?:out|xml)$/

/** What is in these is build output if git ignores it. Otherwise it may be somebody's work. */
const OUTPUT_FOLDER =
  /(?:^|\/)(?:dist|[._]?build|out|target|coverage|\.?te?mp|\.?cache|\.?venv|Pods|DerivedData|_site|storybook-static|playwright-report|test-results|cmake-build[\w-]*|dist-[\w-]+|zig-(?:out|cache)|\.(?:gradle|output|vite|angular|astro|expo|docusaurus|eggs|zig-cache))(?:\/|$)/

/** These are build output only when they are the very thing that git ignores. */
const OUTPUT_NAME =
  /(?:^|\/)(?:bin|obj|lib|gen|generated|logs?|vendor|deps|site)$|\.(?:tmp|log|swp|orig|rej|out|test|prof|map|a|so|dylib|dll|exe|jar|war|whl|wasm|tgz|charm|pid|lcov)$/

const DATA = /\.(?:sqlite3?|db)$|(?:^|\/)\.env/

export const isData = (path: string): boolean => DATA.test(path)

/** Whether losing this costs only a rebuild. `path` is relative to its project. */
export function isBuildOutput(path: string, isIgnored: boolean): boolean {
  const text = shown(path)
  return GENERATED.test(text) || (isIgnored && !DATA.test(text) && (OUTPUT_FOLDER.test(text) || OUTPUT_NAME.test(text)))
}
