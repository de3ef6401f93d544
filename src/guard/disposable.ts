import { shown } from '../shell/marks.ts'

/** Only tools make these. */
const GENERATED =
  /(?:^|\/)(?:node_modules|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:tox|nox|next|nuxt|turbo|svelte-kit|parcel-cache|nyc_output|hypothesis|dart_tool|eslintcache|coverage|DS_Store)|htmlcov|[^/]*\.egg-info)(?:\/|$)|\.(?:py[co]|o|class|tsbuildinfo)$|(?:^|\/)(?:coverage|cover)\.(?:out|xml)$/

/** These are build output if git ignores them. Otherwise they may be somebody's work. */
const USUALLY_GENERATED =
  /(?:^|\/)(?:dist|_?build|\.build|out|output|target|bin|obj|lib|gen|generated|coverage|te?mp|logs?|\.?cache|\.?venv|vendor|deps|Pods|DerivedData|_site|site|storybook-static|playwright-report|test-results|cmake-build[\w-]*|dist-[\w-]+|zig-(?:out|cache)|\.(?:gradle|output|vite|angular|astro|expo|docusaurus|eggs|tmp|zig-cache))(?:\/|$)|\.(?:tmp|log|swp|orig|rej|out|test|prof|map|a|so|dylib|dll|exe|jar|war|whl|wasm|tgz|charm|pid|lcov)$/

/** Whether losing this costs only a rebuild. `path` is relative to its project. */
export function isBuildOutput(path: string, isIgnored: boolean): boolean {
  const text = shown(path)
  return GENERATED.test(text) || (isIgnored && USUALLY_GENERATED.test(text))
}
